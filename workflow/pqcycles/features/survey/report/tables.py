"""The survey's readable tables."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, kind_name
from pqcycles.features.survey.report.size_figure import EXCHANGED, MEMORY, fastest_sizes, present
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.cost_wording import cost_name, statistic_name
from pqcycles.report.document import Table
from pqcycles.report.frames import unique, where
from pqcycles.report.prose import prose_of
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
from pqcycles.report.view import View
from pqcycles.util.files import slug
from pqcycles.util.numbers import whole
from pqcycles.wording.labels import Name, label

_WORDS = prose_of(__file__)
_SCHEME = text("scheme", wording.marked_scheme)
_RANK = numeric("rank", wording.rank)
_ABOUT = [_SCHEME, formatted("level", "level", whole), text("standing")]
_COSTS = [cost_column(heading, heading.lower()) for heading in ("Q1", "median", "Q3", "mean")]
_SPEEDUP = numeric("speedup", caveats.bare_ratio)


def _costs_and_other_ranks(rows: pd.DataFrame) -> list[Cell]:
    """The rank by a statistic is left out if `rank` already is that."""
    used = set(rows["statistic"])
    own = [cost_column(statistic_name(name), "cost") for name in used - {"median", "mean"}]
    others = [name for name in ("median", "mean") if used != {name}]
    return [*own, *_COSTS, *(numeric(f"by {n}", partial(wording.rank_by, n)) for n in others)]


def _with_tie(name: str, row: Row) -> Name:
    return Name(f"{name}=" if row.get("tied_with") else name, row["variant"])


def survey_tables(view: View) -> Iterator[Table]:
    """One beside each CSV file that has rows."""
    makers: dict[str, Callable[[View, pd.DataFrame], Table]] = {
        "rankings": partial(_ranked, "rankings", "within each variant and compiler"),
        "fastest": partial(_ranked, "fastest", "by their fastest build"),
        "optimisation": _optimisation,
        "sizes": all_sizes,
        "anomalies": anomaly_table,
    }
    for name, make in makers.items():
        if not (rows := view.tables[name]).empty:
            yield make(view, rows)


def _ranked(name: str, how: str, view: View, rows: pd.DataFrame) -> Table:
    cells = [*differing(rows, "machine", "unit", "kind"), text("operation"), _RANK, *_ABOUT]
    cells.append(text("variant", lambda row: _with_tie(label(row["variant"]), row)))
    cells += [*differing(rows, "compiler"), *_costs_and_other_ranks(rows), text("symmetric")]
    return build_table(name, _WORDS.ranked(view, rows, how), rows, cells)


def _optimisation(view: View, rows: pd.DataFrame) -> Table:
    cells = [*differing(rows, "machine", "unit", "compiler", "variant"), _SCHEME, text("operation")]
    shown = {statistic_name(name): "cost" for name in unique(rows["statistic"])}
    shown |= {"median": "median", "mean": "mean"}
    cells += [
        cost_column(name, f"{key}_o{level}", f"-O{level}", flag=f"o{level}_upper_bound")
        for level in "23"
        for name, key in shown.items()
    ]
    cells += [_SPEEDUP, numeric("95%", interval), text("verdict")]
    return build_table("optimisation", _WORDS.optimisation(view, rows), rows, cells)


def _sizes(view: View, name: str, subject: str, rows: pd.DataFrame, build: list[Cell]) -> Table:
    memory = MEMORY if view.run.protocol.has_samples else present(rows, MEMORY)
    columns = present(rows, EXCHANGED) | memory
    cells = [text("scheme"), *build, *(formatted(columns[key], key, whole) for key in columns)]
    return build_table(name, _WORDS.sizes(view, subject), rows, cells)


def all_sizes(view: View, rows: pd.DataFrame) -> Table:
    build = [text("variant"), *differing(rows, "compiler")]
    return _sizes(view, "sizes", "each build", rows, build)


def size_table(group: ComparisonGroup) -> Table:
    subject = f"the {kind_name(group.kind)}, each in its fastest build"
    build = [text("build", group.build_name)]
    return _sizes(group.view, f"sizes.{group.kind}", subject, fastest_sizes(group), build)


def anomaly_table(view: View, rows: pd.DataFrame) -> Table:
    """`rows` are some or all of the anomalies."""
    cells = [*differing(rows, "machine"), *map(text, ("scheme", "operation", "variant"))]
    cells += [*differing(rows, "compiler"), text("problem"), text("detail")]
    return build_table("anomalies", _WORDS.anomalies(view, rows), rows, cells)


def ranking_table(group: ComparisonGroup, operation: str, symmetric: dict[str, str]) -> Table:
    """`symmetric` maps each implementation of the symmetric primitives to its short key."""
    rows = group.ranking(operation)
    cells = [
        *(_RANK, *_ABOUT),
        text("build", lambda row: _with_tie(group.build_name(row), row)),
        text("sym.", lambda row: symmetric.get(row["symmetric"], "")),
        *_costs_and_other_ranks(rows),
    ]
    caption = _WORDS.ranking(group.view, kind_name(group.kind), rows)
    return build_table(f"{group.name('ranking')}.{slug(operation)}", caption, rows, cells)


def flag_table(group: ComparisonGroup, name: str, rows: pd.DataFrame) -> Table:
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
    caption = _WORDS.flags(group.view, kind_name(group.kind), rows)
    both = pd.concat([rows.assign(ranked_build=""), ranked.assign(ranked_build=ranked["variant"])])
    return build_table(name, caption, both, cells, line_per=["scheme"])
