"""The survey's tables as people read them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.features.survey.report.groups import ComparisonGroup, kind_name
from pqcycles.features.survey.report.size_figure import EXCHANGED, MEMORY, fastest_sizes, present
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.document import Column, Table
from pqcycles.report.rows import rows_of
from pqcycles.report.table_builder import Cell, make_table, text, where_they_differ
from pqcycles.util import numbers

_SIZES = (
    "A signature's size is the most that it can be. Stack and heap are the most that one call of "
    "any operation used. A build that calls a library has no size of code."
)


def _cost(key: str, heading: str = "", group: str = "") -> Cell:
    return Column(heading or key, True, group), lambda row: caveats.bare_cost(row, key)


def _whole(key: str, heading: str) -> Cell:
    return Column(heading, True), lambda row: wording.whole(row[key])


_SCHEME: Cell = (Column("scheme"), wording.marked_scheme)
_RANK: Cell = (Column("rank", True), wording.rank)
_ABOUT = [_SCHEME, _whole("level", "level"), text("standing")]
_COSTS: list[Cell] = [
    *(_cost("q1", "Q1"), _cost("median"), _cost("q3", "Q3"), _cost("mean")),
    (Column("by mean", True), wording.mean_rank),
]
_SPEEDUP: list[Cell] = [
    (Column("speedup", True), caveats.bare_ratio),
    (
        Column("95%", True),
        lambda row: numbers.ratio_interval(row["speedup"], row["ci_low"], row["ci_high"]),
    ),
    text("verdict"),
]


def whole_tables(analysis: Analysis) -> Iterator[Table]:
    """One beside each CSV file that has rows."""
    makers: dict[str, Callable[[Sequence[Row]], Table]]
    makers = {"rankings": _rankings, "fastest": _fastest, "optimisation": _optimisation}
    makers |= {"sizes": partial(all_sizes, analysis), "anomalies": anomaly_table}
    for name, make in makers.items():
        if rows := rows_of(analysis, name):
            yield make(rows)


def _ranked(name: str, what: str, rows: Sequence[Row], more: Sequence[Cell] = ()) -> Table:
    units = numbers.listed(row["unit"] for row in rows)
    place = [*where_they_differ(rows, "machine", "unit", "kind"), text("operation"), _RANK]
    build = [text("variant"), *where_they_differ(rows, "compiler"), *more]
    caption = f"{what}, in {units} per call. {wording.ranks(rows)}{wording.marks_legend(rows)}"
    return make_table(name, caption, [*place, *_ABOUT, *build, *_COSTS, text("symmetric")], rows)


def _rankings(rows: Sequence[Row]) -> Table:
    return _ranked("rankings", "Schemes ranked within each variant and compiler", rows)


def _fastest(rows: Sequence[Row]) -> Table:
    what = "Schemes ranked by their fastest build"
    return _ranked("fastest", what, rows, [text("tied_with", "tied with")])


def _optimisation(rows: Sequence[Row]) -> Table:
    cells = [*where_they_differ(rows, "machine", "unit", "compiler", "variant"), _SCHEME]
    cells.append(text("operation"))
    for level in ("o2", "o3"):
        cells += [_cost(f"{key}_{level}", key, f"-{level.upper()}") for key in ("median", "mean")]
    units = numbers.listed(row["unit"] for row in rows)
    caption = f"The effect of -O3 against -O2, in {units} per call.{wording.marks_legend(rows)}"
    return make_table("optimisation", caption, [*cells, *_SPEEDUP], rows)


def _about_sizes(analysis: Analysis) -> str:
    return "They are as the files give them." if analysis.run.imports else _SIZES


def _size_cells(analysis: Analysis, rows: Sequence[Row]) -> list[Cell]:
    memory = present(list(rows), MEMORY) if analysis.run.imports else MEMORY
    columns = present(list(rows), EXCHANGED) | memory
    return [_whole(key, heading) for key, heading in columns.items()]


def all_sizes(analysis: Analysis, rows: Sequence[Row]) -> Table:
    build = [text("scheme"), text("variant"), *where_they_differ(rows, "compiler")]
    caption = f"Sizes in bytes. {_about_sizes(analysis)}"
    return make_table("sizes", caption, [*build, *_size_cells(analysis, rows)], rows)


def anomaly_table(rows: Sequence[Row], note: str = "") -> Table:
    cells = [*where_they_differ(rows, "machine"), *map(text, ("scheme", "operation", "variant"))]
    cells += [*where_they_differ(rows, "compiler"), text("problem"), text("detail")]
    return make_table("anomalies", f"Results that deserve a second look.{note}", cells, rows)


def ranking_table(field: ComparisonGroup, operation: str, symmetric: dict[str, str]) -> Table:
    """`symmetric` has the short key of each symmetric code."""
    rows = field.ranking(operation)
    costs = _COSTS[:-1] if field.statistic == "mean" else _COSTS  # the rank is by mean already
    tied = any(row["tied_with"] for row in rows)
    build: list[Cell] = [
        (Column("build"), lambda row: field.build_name(row) + "=" * bool(row["tied_with"])),
        (Column("sym."), lambda row: symmetric[row["symmetric"]] * any(symmetric)),
    ]
    caption = (
        f"The {field.title} at {operation}, each by its fastest build, in {field.unit} per call. "
        f"{wording.ranks(rows)}{' = Another of its builds may be as fast.' * tied}"
        f"{wording.marks_legend(rows)}"
    )
    return make_table(
        field.name("ranking", operation), caption, [_RANK, *_ABOUT, *build, *costs], rows
    )


def size_table(field: ComparisonGroup) -> Table:
    rows = fastest_sizes(field)
    cells = [
        text("scheme"),
        (Column("build"), field.build_name),
        *_size_cells(field.analysis, rows),
    ]
    caption = f"Sizes of the {kind_name(field.kind)} in bytes, for the fastest build. "
    caption += _about_sizes(field.analysis)
    return make_table(f"sizes.{field.kind}", caption, cells, rows)


def flag_table(field: ComparisonGroup, name: str, pair: str, rows: Sequence[Row]) -> Table:
    """`rows` are of one operation and one pair of builds."""
    first = rows[0]
    ranked = {
        (row["scheme"], row["variant"]): row
        for row in field.rows("rankings")
        if (row["operation"], row["compiler"]) == (first["operation"], first["compiler"])
    }

    def at(level: str, variant: str) -> list[Cell]:
        def of(write: Callable[[Row], str]) -> Callable[[Row], str]:
            return lambda row: write(ranked[row["scheme"], variant])

        cells = [_cost("median"), _RANK, _cost("mean"), (_RANK[0], wording.mean_rank)]
        return [(Column(column.heading, True, level), of(write)) for column, write in cells]

    ordered = [
        row | {"varies": ranked[row["scheme"], row["variant"]]["varies"]}
        for row in sorted(rows, key=lambda row: row[f"{field.statistic}_o3"])
    ]
    cells = [_SCHEME, *at("-O2", first["baseline"]), *at("-O3", first["variant"]), _SPEEDUP[0]]
    caption = (
        f"The {field.title} at {first['operation']} with -O2 and -O3 ({pair}), in {field.unit} per "
        f"call. {wording.ranks(ordered)}{wording.marks_legend(ordered)}"
    )
    return make_table(name, caption, [*cells, text("verdict")], ordered)
