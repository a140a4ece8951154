"""The commands of an implementer's daily work, which measure here and write no paper."""

from pathlib import Path
from typing import Annotated

import typer

from pqcycles.cli.commands.runs import ComparisonFolder, FailAbove, FailUnclear
from pqcycles.cli.commands.studies import StudyName

commands = typer.Typer()


@commands.command()
def bench(
    schemes: Annotated[list[str], typer.Argument(help="Such as ML-KEM-768.")],
    variant: Annotated[
        list[str] | None, typer.Option(help="Repeatable. By default, each scheme's usual ones.")
    ] = None,
    operation: Annotated[
        list[str] | None, typer.Option(help="Repeatable. By default, the three of the API.")
    ] = None,
    budget: Annotated[str | None, typer.Option(help="The time per scheme; by default 3s.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the tables as JSON.")] = False,
) -> None:
    """Check and time schemes, and print a table."""
    from pqcycles.cli.bench import bench_schemes

    keys = {"schemes": schemes, "variants": variant, "operations": operation, "budget": budget}
    bench_schemes(keys, as_json=as_json)


@commands.command()
def diff(
    study: StudyName,
    base: Annotated[str, typer.Argument(help="A git revision of the source, or a folder.")],
    new: Annotated[
        str | None, typer.Argument(help="The same; by default the working tree.")
    ] = None,
    out: ComparisonFolder = Path("results/diff"),
    fail_above: FailAbove = None,
    fail_unclear: FailUnclear = False,
    instructions: Annotated[
        bool, typer.Option("--instructions", help="Also count instructions, by function.")
    ] = False,
) -> None:
    """Time two versions of your source in the same processes, and say what changed."""
    from pqcycles.cli.compare import check_of
    from pqcycles.cli.diff import diff_versions
    from pqcycles.diff.run import Request
    from pqcycles.model.catalogue import Catalogue

    catalogue, check = Catalogue(Path.cwd()), check_of(fail_above, fail_unclear)
    keys = {"instructions": True} if instructions else {}
    request = Request(catalogue.study_file(study), base, new, check, keys)
    diff_versions(catalogue, request, out.expanduser())
