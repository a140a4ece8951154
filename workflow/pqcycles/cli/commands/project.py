"""The commands about a user's own folder of studies and schemes."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(help="By default, the current folder.")] = Path(),
) -> None:
    """Create a folder for your own studies, schemes and paper. Nothing is overwritten."""
    from pqcycles.cli.init import create_project

    create_project(folder.expanduser())


@commands.command("list")
def list_(
    what: Annotated[
        str | None, typer.Argument(help="schemes, variants, operations, compilers or studies.")
    ] = None,
) -> None:
    """List the available schemes, variants, operations, compilers and studies."""
    from pqcycles.cli.listing import show_lists

    show_lists(what)


@commands.command()
def add(
    source: Annotated[str, typer.Argument(help="A folder, a zip or tar archive, or a git URL.")],
    name: Annotated[str, typer.Option(help="The name of the scheme and its manifest.")],
    commit: Annotated[
        str | None, typer.Option(help="A commit, tag or branch; by default, the newest commit.")
    ] = None,
    within: Annotated[
        str, typer.Option(help="The scheme's folder, in a source that holds several.")
    ] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace an existing manifest.")] = False,
) -> None:
    """Write kems/NAME.yaml or sigs/NAME.yaml for a scheme's source, without building it."""
    from pqcycles.cli.add import add_scheme

    add_scheme(source, name, commit, within, force)
