"""The tables that people read. The paper shows the first case of each."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath

from pqcycles.analysis.result import Analysis
from pqcycles.features.instructions.report.breakdown_figure import part_name, timed_parts
from pqcycles.features.instructions.report.rows import (
    Evidence,
    Row,
    builds_of,
    distinct,
    evidence_of,
    known,
    target,
    where,
)
from pqcycles.report import caveats
from pqcycles.report.axes import shortened
from pqcycles.report.document import Column, Table
from pqcycles.util import numbers

Choice = Callable[[list[Row]], list[Row]]


def instruction_tables(analysis: Analysis) -> Iterable[Table]:
    if not (evidence := evidence_of(analysis)):
        return []
    makers = (count_table, split_table, breakdown_table, loop_table, architecture_table)
    return [table for make in makers if (table := make(evidence, list)).rows]


def _shown(value: object, form: Callable[[float], str]) -> str:
    return form(value) if isinstance(value, int | float) and known(value) else numbers.NONE


def _share(value: object) -> str:
    return _shown(value, lambda share: f"{round(100 * share)}%")


def _table(
    name: str, caption: str, keys: Sequence[str], columns: list[Column], lines: list[list[str]]
) -> Table:
    """Lines start with their case and `keys`. A name that repeats the one above is left out."""
    named = len(keys) + 1
    rows = [
        [cell * (at >= named or line[: at + 1] != above[: at + 1]) for at, cell in enumerate(line)]
        for above, line in zip([[], *lines], lines, strict=False)
    ]
    columns = [*map(Column, ("Scheme", *keys)), *columns]
    if len({line[0] for line in lines}) == 1:
        return Table(name, f"{lines[0][0]}: {caption}", columns[1:], [row[1:] for row in rows])
    return Table(name, caption[0].upper() + caption[1:], columns, rows)


def count_table(evidence: Evidence, choose: Choice) -> Table:
    rows = choose(evidence.native)
    lines = [
        [
            *(row[key] for key in ("case", "operation", "variant")),
            numbers.count(row["instructions"]),
            numbers.count_interval(row["ci_low"], row["ci_high"]) * (row["least"] < row["most"]),
            _share(row["vector_share"]),
            caveats.cost(row, "cycles") if known(row["cycles"]) else numbers.NONE,
            _shown(row["ipc"], lambda ipc: f"{ipc:.2f}"),
        ]
        for row in rows
    ]
    headings = ("Instructions", "95% interval", "Vector", "Cycles", "IPC")
    caption = (
        "executed instructions a call (the median over inputs, with an interval where they differ), "
        "the share that are vector instructions, and instructions per cycle."
        + caveats.legend(rows, caveats.AT_MOST)
    )
    columns = [Column(heading, True) for heading in headings]
    return _table("instructions", caption, ("Operation", "Variant"), columns, lines)


def _factor(row: Row, name: str, prefix: str) -> list[str]:
    ends = row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    exact = ends[0] == ends[1]
    return [numbers.ratio(row[name]), "" if exact else numbers.ratio_interval(row[name], *ends)]


def split_table(evidence: Evidence, choose: Choice) -> Table:
    rows = [row | {"step": str(step)} for step in evidence.steps for row in evidence.of_step(step)]
    cases = distinct(rows, "case")
    rows = choose(sorted(rows, key=lambda row: cases.index(row["case"])))
    lines = [
        [
            *(row[key] for key in ("case", "step", "operation")),
            caveats.ratio(row),
            *_factor(row, "instruction_ratio", "instruction_ratio_"),
            *_factor(row, "ipc_ratio", "ipc_ratio_"),
            *(_share(row[f"{side}_vector_share"]) for side in ("baseline", "variant")),
        ]
        for row in rows
    ]
    groups = {
        "": ["Speedup"],
        "Fewer instructions": ["Factor", "95%"],
        "Higher IPC": ["Factor", "95%"],
        "Vector": ["Before", "After"],
    }
    columns = [Column(heading, True, group) for group, own in groups.items() for heading in own]
    caption = f"each speedup as the product of two factors.{caveats.legend(rows)}"
    return _table("speedup_split", caption, ("Step", "Operation"), columns, lines)


def breakdown_table(evidence: Evidence, choose: Choice) -> Table:
    rows = choose(timed_parts(evidence.breakdown))
    lines = [
        [
            *(row[key] for key in ("case", "operation", "variant")),
            part_name(row),
            _shown(row["calls"], lambda calls: f"{calls:,.4g}"),
            f"{caveats.cost(row, 'cost')} {row['unit']}",
            _share(row["share"]),
            _share(row["instruction_share"]),
        ]
        for row in rows
    ]
    headings = ("Calls", "Cost", "Of its time", "Of its instructions")
    columns = [Column("Part"), *(Column(heading, True) for heading in headings)]
    caption = f"the parts of each end-to-end operation.{caveats.legend(rows)}"
    return _table("breakdown", caption, ("Operation", "Variant"), columns, lines)


def loop_table(evidence: Evidence, choose: Choice) -> Table:
    lines = [
        [
            *(row[key] for key in ("case", "operation", "variant")),
            f"{PurePosixPath(row['file']).name}:{row['line']:.0f}"
            if known(row["line"])
            else shortened(row["function"], 24),
            _share(row["share"]),
            _share(row["vector_share"]),
            shortened(row["remarks"], 120) or numbers.NONE,
        ]
        for row in choose(evidence.loops)
    ]
    columns = [Column("Loop"), Column("Share", True), Column("Vector", True), Column("Remarks")]
    caption = (
        "hot loops, with their share of the operation's instructions, the vector share of their "
        "own, and what the compiler said. It says nothing of assembly, or with its vectoriser off."
    )
    return _table("hot_loops", caption, ("Operation", "Variant"), columns, lines)


def architecture_table(evidence: Evidence, choose: Choice) -> Table:
    rows = choose([row | {"case": row["scheme"]} for row in evidence.across_architectures])
    builds = builds_of(evidence, rows)
    cells: dict[tuple[str, str], dict[tuple[str, str], str]] = {}
    for row in rows:
        cell = f"{numbers.count(row['instructions'])} ({_share(row['vector_share'])})"
        cells.setdefault((row["case"], row["operation"]), {})[row["variant"], row["compiler"]] = (
            cell
        )
    lines = [[*key, *(own.get(b, numbers.NONE) for b in builds)] for key, own in cells.items()]
    columns = []
    for (variant, compiler), row in builds.items():
        several = len(distinct(where(rows, variant=variant), "compiler")) > 1
        bits = f", {row['vector_bits']:.0f}-bit" if known(row["vector_bits"]) else ""
        group = target(row | {"vector_bits": None})
        columns.append(Column(variant + bits + f", {compiler}" * several, True, group))
    caption = "executed instructions a call on each instruction set, with the vector share."
    return _table("architectures", caption, ("Operation",), columns, lines)
