"""The survey's readable tables."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, kind_name
from pqcycles.features.survey.report.size_figure import EXCHANGED, MEMORY, fastest_sizes, present
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.cost_wording import cost_name, statistic_name
from pqcycles.report.document import Table
from pqcycles.report.frames import unique, where
from pqcycles.report.table_builder import (
    Cell,
    across,
    build_table,
    cost_column,
    differing,
    formatted,
    interval,
    numeric,
    text,
)
from pqcycles.util.files import slug
from pqcycles.util.numbers import listed

_SIZES = (
    "A signature's size is its maximum. Stack and heap are the most that one call of any operation "
    "used. A build that calls a library has no code size."
)
_SCHEME = text("scheme", wording.marked_scheme)
_RANK = numeric("rank", wording.rank)
_ABOUT = [_SCHEME, formatted("level", "level", wording.whole_number), text("standing")]
_COSTS = [cost_column(heading, heading.lower()) for heading in ("Q1", "median", "Q3", "mean")]
_SPEEDUP = numeric("speedup", caveats.bare_ratio)


def _costs_and_other_ranks(rows: pd.DataFrame) -> list[Cell]:
    """The rank by a statistic is left out if `rank` already is that."""
    used = set(rows["statistic"])
    own = [cost_column(statistic_name(name), "cost") for name in used - {"median", "mean"}]
    others = [name for name in ("median", "mean") if used != {name}]
    return [*own, *_COSTS, *(numeric(f"by {n}", partial(wording.rank_by, n)) for n in others)]


def survey_tables(analysis: Analysis) -> Iterator[Table]:
    """One beside each CSV file that has rows."""
    makers: dict[str, Callable[[pd.DataFrame], Table]] = {
        "rankings": partial(_ranked, "rankings", "within each variant and compiler", []),
        "fastest": partial(_ranked, "fastest", "by their fastest build", [text("tied with")]),
        "optimisation": _optimisation,
        "sizes": partial(all_sizes, analysis),
        "anomalies": anomaly_table,
    }
    for name, make in makers.items():
        if not (rows := analysis.tables[name]).empty:
            yield make(rows)


def _ranked(name: str, how: str, more: Sequence[Cell], rows: pd.DataFrame) -> Table:
    cells = [*differing(rows, "machine", "unit", "kind"), text("operation"), _RANK, *_ABOUT]
    cells += [text("variant"), *differing(rows, "compiler"), *more, *_costs_and_other_ranks(rows)]
    costs = cost_name(each_row(rows), listed(rows["unit"]))
    caption = f"Schemes ranked {how}, in {costs} per call; lower is better. {_legend(rows)}"
    return build_table(name, caption, rows, [*cells, text("symmetric")])


def _legend(rows: pd.DataFrame) -> str:
    return wording.ranks(rows) + wording.marks_legend(rows)


def _optimisation(rows: pd.DataFrame) -> Table:
    cells = [*differing(rows, "machine", "unit", "compiler", "variant"), _SCHEME, text("operation")]
    shown = {statistic_name(name): "cost" for name in unique(rows["statistic"])}
    shown |= {"median": "median", "mean": "mean"}
    for level in "23":
        cells += [cost_column(name, f"{key}_o{level}", f"-O{level}") for name, key in shown.items()]
    cells += [_SPEEDUP, numeric("95%", interval), text("verdict")]
    caption = (
        f"Costs in {listed(rows['unit'])} per call, and the speedup of -O3 over -O2 by the "
        f"{cost_name(each_row(rows))}; higher is better."
    )
    return build_table("optimisation", caption + wording.marks_legend(rows), rows, cells)


def _sizes(
    analysis: Analysis, name: str, caption: str, rows: pd.DataFrame, build: list[Cell]
) -> Table:
    imported = bool(analysis.run.imports)
    columns = present(rows, EXCHANGED) | (present(rows, MEMORY) if imported else MEMORY)
    sizes = [formatted(heading, key, wording.whole_number) for key, heading in columns.items()]
    caption += " They are as the files give them." if imported else f" {_SIZES}"
    return build_table(name, caption, rows, [text("scheme"), *build, *sizes])


def all_sizes(analysis: Analysis, rows: pd.DataFrame) -> Table:
    build = [text("variant"), *differing(rows, "compiler")]
    return _sizes(analysis, "sizes", "Sizes in bytes; lower is better.", rows, build)


def size_table(group: ComparisonGroup) -> Table:
    caption = (
        f"Sizes of the {kind_name(group.kind)} in bytes, for the fastest build; lower is better."
    )
    build = [text("build", group.build_name)]
    return _sizes(group.analysis, f"sizes.{group.kind}", caption, fastest_sizes(group), build)


def anomaly_table(rows: pd.DataFrame, note: str = "") -> Table:
    cells = [*differing(rows, "machine"), *map(text, ("scheme", "operation", "variant"))]
    cells += [*differing(rows, "compiler"), text("problem"), text("detail")]
    return build_table("anomalies", f"Results that deserve a second look.{note}", rows, cells)


def ranking_table(group: ComparisonGroup, operation: str, symmetric: dict[str, str]) -> Table:
    """`symmetric` maps each implementation of the symmetric primitives to its short key."""
    rows = group.ranking(operation)
    cells = [
        *(_RANK, *_ABOUT),
        text("build", lambda row: group.build_name(row) + "=" * bool(row["tied_with"])),
        text("sym.", lambda row: symmetric[row["symmetric"]] * any(symmetric)),
        *_costs_and_other_ranks(rows),
    ]
    tied = " = Another of its builds may be as fast." * any(rows["tied_with"])
    caption = (
        f"The {group.title} at {operation}, each by its fastest build, ranked by {group.costs(rows)} "
        f"per call; lower is better. {wording.ranks(rows)}{tied}{wording.marks_legend(rows)}"
    )
    return build_table(f"{group.name('ranking')}.{slug(operation)}", caption, rows, cells)


def flag_table(group: ComparisonGroup, name: str, pair: str, rows: pd.DataFrame) -> Table:
    """`rows` are those of one operation and one pair of builds."""
    operation, compiler, o2, o3 = rows[["operation", "compiler", "baseline", "variant"]].iloc[0]
    ranked = where(group.rows("rankings"), operation=operation, compiler=compiler)
    ranked = ranked[ranked["scheme"].isin(rows["scheme"])]
    rows = rows.merge(ranked[["scheme", "variant", "varies"]])
    rows = rows.sort_values("cost_o3", kind="stable")
    # Each statistic with its own rank: the median and the mean, or the one of a protocol.
    costs = [cost_column(cost_name(each_row(rows)), "cost"), _RANK]
    if set(rows["statistic"]) <= {"median", "mean"}:
        costs = [
            cell
            for name in ("median", "mean")
            for cell in (cost_column(name, name), numeric("rank", partial(wording.rank_by, name)))
        ]
    cells = [
        *across([_SCHEME], ranked_build=""),
        *across(costs, "-O2", ranked_build=o2),
        *across(costs, "-O3", ranked_build=o3),
        *across([_SPEEDUP, text("verdict")], ranked_build=""),
    ]
    caption = (
        f"The {group.title} at {operation} with -O2 and -O3{pair}, in {group.unit} per call; lower is better. "
        f"The speedup is by the {cost_name(each_row(rows))}. {_legend(rows)}"
    )
    both = pd.concat([rows.assign(ranked_build=""), ranked.assign(ranked_build=ranked["variant"])])
    return build_table(name, caption, both, cells, line_per=["scheme"])
