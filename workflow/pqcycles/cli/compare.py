"""`pqcycles compare`"""

from collections.abc import Sequence
from pathlib import Path

from pqcycles.cli.terminal import console, new_table, say, warn
from pqcycles.exchange.compare.ratios import Terms
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.report.files import comparison_files
from pqcycles.exchange.compare.report.summary import change_tables, headline
from pqcycles.exchange.compare.report.tables import across_table
from pqcycles.exchange.compare.result import Compared, compared
from pqcycles.exchange.compare.sides import MAX_SIDES, pairs_of, sides_of
from pqcycles.model.names import match
from pqcycles.model.runfolder import ownership
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.model.values import parse_fraction
from pqcycles.report.document import Table
from pqcycles.report.operations import known_operations
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput, Failure, input_from
from pqcycles.util.files import write_atomically
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.wording.labels import Label, capitalised, labelled


def terms_of(statistic: str | None, wall_time: bool, allow_unlike: bool) -> Terms:
    if statistic is None:
        return Terms(None, wall_time, allow_unlike)
    with input_from("--statistic"):
        chosen = match("statistic", statistic, ("median", "mean"))
    return Terms("mean" if chosen == "mean" else "median", wall_time, allow_unlike)


def check_of(fail_above: str | None, fail_unclear: bool) -> Check | None:
    if fail_above is None:
        if fail_unclear:
            raise BadInput("--fail-unclear needs a limit. Add one, such as --fail-above 2%.")
        return None
    with input_from("--fail-above"):
        return Check(parse_fraction(fail_above), fail_unclear)


def _names(runs: Sequence[Path]) -> list[str]:
    """Returns the folders' names, with as much of their paths as tells them apart."""
    paths = [run.resolve().parts for run in runs]
    for depth in range(1, max(map(len, paths))):
        names = ["/".join(parts[-depth:]) for parts in paths]
        if len(set(names)) == len(names):
            return names
    return [f"{run.resolve().name}#{number}" for number, run in enumerate(runs, start=1)]


def require_own_folder(out: Path) -> None:
    ownership.require_own_folder(out, "comparison")


def show_table(table: Table) -> None:
    shown = new_table(
        "", *(f"{c.heading} ({c.group})" if c.group else c.heading for c in table.columns)
    )
    for column, own in zip(shown.columns, table.columns, strict=True):
        column.justify = "right" if own.numeric else "left"
    for row in table.rows:
        shown.add_row(*row)
    say(table.caption)
    console().print(shown)


def write_comparison(result: Compared, run: RunRecord, out: Path) -> None:
    """Only operations get labels, from `run`, since two runs may differ in what a variant is."""
    known = known_operations(run)
    labels = {name: Label(capitalised(own.label), own.label) for name, own in known.items()}
    with while_nothing_is_timed(), labelled(labels):
        files = comparison_files(result)
    earlier = (
        "figures/comparison.*",
        "tables/comparison.*",
        "tables/ratios.*",
        "tables/instruction_changes.*",
    )
    for stale in (path for pattern in earlier for path in out.glob(pattern)):
        if str(stale.relative_to(out)) not in files:
            stale.unlink()
    for name, content in files.items():
        write_atomically(out / name, content)


def show_notices_and_files(result: Compared, out: Path) -> None:
    for notice in result.tables["notices"].to_dict("records"):
        if notice["level"] == "warning":
            warn(notice["text"])
        else:
            say(f"Note: {notice['text']}")
    say(
        f"Tables:   {out / 'tables'}\nFigures:  {out / 'figures'}\nMarkdown: {out / 'comparison.md'}"
    )


def compare_runs(
    runs: Sequence[Path],
    out: Path,
    baseline: str,
    variants: Sequence[str],
    terms: Terms,
    check: Check | None,
) -> None:
    if len(runs) > MAX_SIDES:
        raise BadInput(f"more than the limit of {MAX_SIDES} runs. Compare fewer.")
    if len(variants) not in (0, 1, len(runs)):
        raise BadInput("give --variant once for all runs, or once for each in their order.")
    if check and terms.allow_unlike:
        raise BadInput(
            "different units or statistics cannot show a regression. Leave --allow-unlike out."
        )
    folders = [RunFolder(run) for run in runs]
    for folder in folders:
        folder.record()
    require_own_folder(out)
    chosen = variants if len(variants) == len(runs) else [*variants, ""][:1] * len(runs)
    with while_nothing_is_timed():
        sides = [
            sides_of(name, analyse(folder), variant)
            for name, folder, variant in zip(_names(runs), folders, chosen, strict=True)
        ]
        result = compared(pairs_of(sides, baseline, by_run=bool(check)), terms, check)
    write_comparison(result, folders[0].record(), out)
    show_table(across_table(result.tables["comparison"]))
    for table in change_tables(result) if result.check else []:
        show_table(table)
    show_notices_and_files(result, out)
    if result.failed:
        raise Failure(headline(result))
    say(headline(result), "bold")
