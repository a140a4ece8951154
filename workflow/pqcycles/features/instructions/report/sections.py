"""The paper's sections. Every sentence with a number in it is made from the tables."""

from collections.abc import Iterator
from statistics import geometric_mean

from pqcycles.analysis.result import Analysis
from pqcycles.features.instructions.report import tables
from pqcycles.features.instructions.report.breakdown_figure import part_name, timed_parts
from pqcycles.features.instructions.report.rows import (
    Evidence,
    Row,
    builds_of,
    distinct,
    evidence_of,
    first_case,
    known,
    target,
    where,
)
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import caveats
from pqcycles.report.document import Figures, Section
from pqcycles.util import numbers

_MOST_LOOPS = 30
_METHOD = (
    "The timed binaries were run again under QEMU, which counted every instruction from an "
    "operation's entry to its return, on inputs drawn as for the timing. A vector instruction "
    "names a vector or mask register, and is neither scalar floating point nor the move of one "
    "scalar. Instructions a cycle (IPC) are the median count over the median of measured cycles."
)


def instruction_sections(analysis: Analysis) -> Iterator[Section]:
    if not (evidence := evidence_of(analysis)):
        return
    heading = "Fewer instructions, or more a cycle"
    if not evidence.counted:
        reasons = numbers.listed(distinct(evidence.totals, "problem"), most=2)
        yield Section(heading, [f"No instructions were counted: {reasons.rstrip('.')}."])
        return
    if where(evidence.counted, emulated=False):
        shown = (
            tables.split_table(evidence, lambda rows: _main_rows(evidence, rows))
            if evidence.steps
            else tables.count_table(evidence, first_case)
        )
        yield Section(heading, [_METHOD, _split(evidence), Figures("speedup_split"), shown])
    if parts := timed_parts(evidence.breakdown):
        table = tables.breakdown_table(evidence, _featured)
        yield Section("Where the time goes", [_breakdown(parts), Figures("breakdown"), table])
    if any(row["remarks"] for row in evidence.loops):
        text = (
            "Loops were found in the jumps that each operation took. The remarks come from a second "
            "compilation, whose code was checked to be the same as that of the counted binary. The "
            "table has the hottest loop with a remark; hot_loops.csv has every one, for all schemes. "
            "A loop that the compiler vectorised and that has no vector instructions ran its scalar "
            "version, as when a check for overlap or for enough turns fails."
        )
        loops = tables.loop_table(evidence, _hottest_remarked)
        yield Section("What the compiler says of the hot loops", [text, loops])
    if rows := evidence.across_architectures:
        table = tables.architecture_table(evidence, first_case)
        text = _architectures(evidence, rows)
        yield Section("Other instruction sets", [text, Figures("architectures"), table])


def _main_rows(evidence: Evidence, rows: list[Row]) -> list[Row]:
    return first_case(where(rows, step=str(evidence.view.main_step)) or rows)


def _span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(map(numbers.ratio, (min(values), max(values)))))


def _split(evidence: Evidence) -> str:
    if not any(known(row["cycles"]) for row in evidence.totals):
        return "This machine's unit is not cycles, so there is no IPC."
    step = evidence.view.main_step
    rows = [row for row in evidence.of_step(step) if known(row["ipc_ratio"])] if step else []
    if not step or not rows:
        return ""
    fewer, quicker = ([row[key] for row in rows] for key in ("instruction_ratio", "ipc_ratio"))
    return (
        f"For {step}, the factor from fewer instructions is {_span(fewer)} (geometric mean "
        f"{numbers.ratio(geometric_mean(fewer))}), and that from IPC is {_span(quicker)} "
        f"({numbers.ratio(geometric_mean(quicker))}). A factor below 1 works against the speedup."
        + " Some of these timings were noisy." * caveats.any_noisy(rows)
        + caveats.left_out(evidence.of_step(step), "comparison")
    )


def _featured(rows: list[Row]) -> list[Row]:
    """The last variant of the first case."""
    own = first_case(rows)
    return where(own, variant=own[-1]["variant"]) if own else []


def _breakdown(parts: list[Row]) -> str:
    featured = _featured(parts)
    rows = where(featured, operation=featured[-1]["operation"])
    rest = next(iter(where(rows, part=UNEXPLAINED)), None)
    largest = max((row for row in rows if row is not rest), key=lambda r: r["share"], default=None)
    found = (
        f"In {rest['operation']} of {rest['case']} {rest['variant']}, the largest part is "
        f"{part_name(largest)}, with {largest['share']:.0%} of the time, and {rest['share']:.0%} "
        "is unexplained. "
        if largest and rest
        else ""
    )
    return (
        f"{found}Calls were counted in the binary. Where the compiler has inlined an inner "
        "operation, or the code does its work by another function, there is no call, and the time "
        "stays with the caller. hot_functions.csv names the functions that hold the instructions."
    )


def _hottest_remarked(rows: list[Row]) -> list[Row]:
    """Of each operation and build. Inner operations come first, and have loops of their own."""
    hottest: dict[tuple[str, ...], Row] = {}
    for row in first_case([row for row in rows if row["remarks"]]):
        hottest.setdefault((row["operation"], row["variant"], row["compiler"]), row)
    once: dict[tuple[object, ...], Row] = {}
    for row in sorted(hottest.values(), key=lambda row: row["operation"] in END_TO_END):
        once.setdefault((row["variant"], row["compiler"], row["file"], row["line"]), row)
    return list(once.values())[:_MOST_LOOPS]


def _architectures(evidence: Evidence, rows: list[Row]) -> str:
    builds = "; ".join(
        f"{variant} is for {target(row)}, by {compiler}"
        for (variant, compiler), row in builds_of(evidence, rows).items()
    )
    return (
        f"{builds}. An emulated build passed the same gate under QEMU, and has no cycles. "
        "Instructions of different sets do different amounts of work, so fewer of them need not "
        "mean less time, and the counts for scalable vectors hold only for the length given."
    )
