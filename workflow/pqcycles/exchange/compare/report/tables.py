"""A comparison's tables as people read them."""

import math
from collections.abc import Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.report import caveats
from pqcycles.report.document import Column, Table
from pqcycles.report.table_builder import Cell, make_table, text, where_they_differ
from pqcycles.util import numbers

_PLACE = ("baseline", "other", "statistic", "unit")
_SIGNS = caveats.AT_MOST + caveats.ON_A_BOUND


def ratio_of(rows: Sequence[Row]) -> str:
    """Such as `median cycles in pi3 over those in pi4`."""
    base, other, statistic, unit = (
        " or ".join(dict.fromkeys(row[key] for row in rows)) for key in _PLACE
    )
    return f"{statistic} {unit} in {base} over those in {other}"


def _interval(key: str) -> Cell:
    return Column("95%", True), lambda r: numbers.ratio_interval(r[key], r["ci_low"], r["ci_high"])


def _test(on: str, group: str) -> list[Cell]:
    def p_value(row: Row) -> str:
        p = row[f"p_{on}"]
        return numbers.NONE if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"

    def t_value(row: Row) -> str:
        return numbers.NONE if math.isnan(t := row[f"t_{on}"]) else f"{t:.2f}"

    return [(Column("t", True, group), t_value), (Column("p", True, group), p_value)]


def _marked_ratio(key: str) -> Cell:
    return Column("ratio", True), lambda row: caveats.ratio(row, key)


def across_table(rows: Sequence[Row]) -> Table:
    cells = [*where_they_differ(rows, *_PLACE, "kind", "variant"), text("operation")]
    cells += [(Column("schemes", True), lambda row: str(row["schemes"]))]
    cells += [_marked_ratio("geometric_mean_ratio"), _interval("geometric_mean_ratio")]
    caption = (
        f"Geometric mean of {ratio_of(rows)}; above 1, the latter costs less. The interval and the "
        f"paired t-tests, on costs and on their logarithms, are over schemes."
        + caveats.legend(row for row in rows if row["schemes"])
        + " Ratios that rest on an upper bound are left out." * any(r["left_out"] for r in rows)
    )
    tests = [*_test("raw", "costs"), *_test("log", "logs")]
    return make_table("comparison", caption, [*cells, *tests], rows)


def _cost(key: str, rows: Sequence[Row]) -> Cell:
    sides = {row[key] for row in rows}
    heading = sides.pop() if len(sides) == 1 else f"{key} cost"
    return Column(heading, True), lambda row: caveats.bare_cost(row, f"{key}_cost")


def _names_and_costs(among: Sequence[Row]) -> list[Cell]:
    names = [*where_they_differ(among, *_PLACE), text("scheme"), text("operation"), text("variant")]
    return [*names, _cost("baseline", among), _cost("other", among)]


def ratio_table(rows: Sequence[Row]) -> Table:
    cells = [*_names_and_costs(rows), _marked_ratio("ratio")]
    cells += [_interval("ratio"), text("verdict")] * any(row["ci_low"] > 0 for row in rows)
    caption = f"Each ratio of {ratio_of(rows)}; above 1, the latter costs less."
    caption += caveats.legend(rows, _SIGNS)
    return make_table("ratios", caption, cells, rows)


def _change(ratio: float) -> str:
    return f"{1 / ratio - 1:+.1%}"


def change_table(caption: str, rows: Sequence[Row], among: Sequence[Row]) -> Table:
    """How much more the other side costs, as a pull request would put it."""

    def interval(row: Row) -> str:
        known = row["ci_low"] > 0
        return f"{_change(row['ci_high'])} to {_change(row['ci_low'])}" if known else "none"

    cells = _names_and_costs(among)
    cells += [
        (
            Column("change", True),
            lambda row: caveats.marked(caveats.mark(row), _change(row["ratio"])),
        )
    ]
    cells += [(Column("95%", True), interval)]
    return make_table("changes", caption + caveats.legend(rows, _SIGNS), cells, rows)
