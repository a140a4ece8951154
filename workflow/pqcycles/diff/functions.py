"""Where a change is: the instructions that each function executes in both versions."""

import pandas as pd

from pqcycles.diff.plans import BASE, COST_KEY, NEW, split_side
from pqcycles.exchange.compare.columns import table
from pqcycles.features.instructions.tables.builds import read_builds
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.report.document import Table
from pqcycles.report.table_builder import build_table, differing, formatted, text
from pqcycles.results.measured import read_measured

TOTAL = "(all)"
_MOST_SHOWN = 5  # functions of each operation


def instruction_changes(folder: RunFolder) -> pd.DataFrame:
    """The mean per call, for each operation as a whole and for each function that changed."""
    counts: dict[str, dict[tuple[str, ...], dict[str, float]]] = {BASE: {}, NEW: {}}
    for build in read_builds(read_measured(folder, folder.record()).context):
        variant, side = split_side(build.names["variant"])
        for name, operation in build.operations.items():
            own = operation.functions.groupby("function", observed=True)["instructions"].sum()
            key = build.names["scheme"], name, variant, build.names["compiler"]
            totals = {TOTAL: operation.total, **{str(part): count for part, count in own.items()}}
            counts[side][key] = {part: n / len(operation.inputs) for part, n in totals.items()}
    rows = []
    for place in (place for place in counts[BASE] if place in counts[NEW]):
        before, after = counts[BASE][place], counts[NEW][place]
        changes = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
        changed = sorted(changes, key=lambda name: (name != TOTAL, -abs(changes[name])))
        rows += [
            (*place, name, before.get(name, 0), after.get(name, 0), changes[name])
            for name in changed
            if changes[name] or name == TOTAL
        ]
    return table("instruction_changes", rows)


def where_it_changed(changes: pd.DataFrame) -> str:
    """A sentence for the summary."""
    functions = changes[changes["function"] != TOTAL]
    if functions.empty:
        return "" if changes.empty else " Every function executes as many instructions as before."
    most = functions.sort_values("change", key=abs, kind="stable").iloc[-1]
    return (
        f" The largest change in instructions is in {most['function']}: {most['change']:+,.0f} per "
        f"{most['operation']} of {most['scheme']} {most['variant']}."
    )


def function_table(changes: pd.DataFrame) -> Table:
    rows = changes.groupby(COST_KEY, sort=False).head(1 + _MOST_SHOWN)
    cells = [*differing(rows, "scheme", "variant", "compiler"), text("operation"), text("function")]
    cells += [formatted(side, side, "{:,.0f}".format) for side in (BASE, NEW)]
    cells.append(formatted("change", "change", "{:+,.0f}".format))
    caption = "Instructions executed per call, in all and in the functions that changed most."
    return build_table("functions", caption, rows, cells)
