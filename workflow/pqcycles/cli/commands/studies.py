"""The commands that take a study, or say whether one can run."""

from pathlib import Path
from typing import Annotated, Any

import typer

commands = typer.Typer()


def _slurm(text: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="SLURM")


StudyName = Annotated[str, typer.Argument(help="A name under config/studies, or a YAML file.")]
ProfileName = Annotated[str, typer.Option(help="local, slurm, or a Snakemake profile's folder.")]
Nodes = Annotated[list[str] | None, _slurm("A node to measure on. Repeatable.")]
Setting = Annotated[str | None, _slurm()]
TimeLimit = Annotated[str | None, _slurm("Such as 30min; by default from the budget.")]
Exclusive = Annotated[bool | None, _slurm("Exclusive by default.", "--exclusive/--shared")]


def cluster_keys(context: typer.Context) -> dict[str, object]:
    """The study keys that a command's SLURM options set."""
    given = context.params
    names = "partition", "account", "qos", "constraint", "time_limit", "exclusive"
    return {"nodes": list(given["node"] or ()) or None, "slurm": {n: given[n] for n in names}}


@commands.command(epilog="Arguments after -- go to Snakemake: `pqcycles run -- -n` shows the jobs.")
def run(
    context: typer.Context,
    study: StudyName = "simd",
    out: Annotated[
        Path | None, typer.Option(help="The run folder; by default results/NAME.")
    ] = None,
    profile: ProfileName = "local",
    node: Nodes = None,
    partition: Setting = None,
    account: Setting = None,
    qos: Setting = None,
    constraint: Setting = None,
    time_limit: TimeLimit = None,
    exclusive: Exclusive = None,
) -> None:
    """Build, check and time a study, and write its tables, figures and paper."""
    from pqcycles.cli.run import resolve_plan, run_study
    from pqcycles.model.runfolder.folder import RunFolder
    from pqcycles.model.runfolder.lock import default_folder
    from pqcycles.slurm.profile import find_profile

    chosen = find_profile(profile, Path.cwd())
    plan, file = resolve_plan(study, chosen, cluster_keys(context))
    folder = RunFolder(out.expanduser() if out else default_folder(plan.run.study.name))
    run_study(plan, file, folder, chosen, context.obj or [])


@commands.command()
def fetch(study: StudyName = "simd") -> None:
    """Download a study's sources and build its images now, for a run without a network."""
    from pqcycles.cli.fetch import fetch_ahead

    fetch_ahead(study)


@commands.command()
def gate(
    study: Annotated[
        str | None, typer.Argument(help="A study; by default, the whole catalogue.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where gate.csv and the logs go.")] = Path(
        "results/gate"
    ),
) -> None:
    """Build every scheme in every default variant and check its correctness, without timing."""
    from pqcycles.cli.gate import gate_study

    gate_study(study, out)


@commands.command()
def doctor(
    profile: Annotated[str | None, typer.Option(help="The profile to use for --node.")] = None,
    node: Annotated[
        list[str] | None, typer.Option(help="Report from this SLURM node. Repeatable.")
    ] = None,
    partition: Setting = None,
    account: Setting = None,
    qos: Setting = None,
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Time work of known length, and judge the results.")
    ] = False,
) -> None:
    """Say what works on this machine or node, and what will add noise."""
    from pqcycles.cli.doctor import show_doctor, show_self_test

    if self_test:
        raise typer.Exit(show_self_test([profile, node, partition, account, qos]))
    show_doctor(profile, node or [], {"partition": partition, "account": account, "qos": qos})
