"""The commands that follow a source's costs through its commits."""

from pathlib import Path
from typing import Annotated

import typer

from pqcycles.cli.commands.studies import (
    Exclusive,
    Nodes,
    ProfileName,
    Setting,
    StudyName,
    TimeLimit,
    cluster_keys,
)

commands = typer.Typer()
Out = Annotated[Path, typer.Option(help="The folder for the results and the samples.")]


@commands.command()
def history(
    context: typer.Context,
    study: StudyName,
    revisions: Annotated[str, typer.Argument(metavar="RANGE", help="Such as v1.0..HEAD.")],
    out: Out = Path("results/history"),
    profile: ProfileName = "local",
    node: Nodes = None,
    partition: Setting = None,
    account: Setting = None,
    qos: Setting = None,
    constraint: Setting = None,
    time_limit: TimeLimit = None,
    exclusive: Exclusive = None,
) -> None:
    """Time each commit of a range, and name those that changed a cost."""
    from pqcycles.cli.history import show_history

    show_history(study, revisions, out.expanduser(), profile, cluster_keys(context))


@commands.command()
def bisect(
    study: StudyName,
    good: Annotated[str, typer.Argument(help="A commit from before the loss.")],
    bad: Annotated[str, typer.Argument(help="A later commit that is slower.")],
    above: Annotated[str, typer.Option(help="The least loss to look for.")] = "1%",
    out: Out = Path("results/bisect"),
) -> None:
    """Find the first commit that is slower, and the function that changed."""
    from pqcycles.cli.history import show_bisection

    show_bisection(study, good, bad, above, out.expanduser())
