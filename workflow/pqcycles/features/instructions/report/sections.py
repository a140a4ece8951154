"""The paper's sections on instruction counts."""

from collections.abc import Iterator
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.instructions.report import tables
from pqcycles.features.instructions.report.breakdown_figure import part_name, timed_parts
from pqcycles.features.instructions.report.rows import Counts, counts_of, first_case, target
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.report import caveats
from pqcycles.report.document import Block, Figures, Section, Table
from pqcycles.report.findings import span, value_range, whole_percent
from pqcycles.report.frames import finite, first, having, where
from pqcycles.util import numbers
from pqcycles.util.grouping import grouped
from pqcycles.wording.citations import cite_method

_MOST_LOOPS = 30
_METHOD = (
    f"The binaries ran under QEMU{cite_method('qemu')}, which counted every instruction from an "
    "operation's entry to its return, on inputs drawn as for the timing. A vector instruction "
    "uses a vector or mask register, and is neither scalar floating point nor the move of one "
    "scalar. Instructions per cycle (IPC) are the median count divided by the median cycles. "
    "Where a speedup is of means, it is split by the mean count."
)
_LOOPS = (
    "Loops were found from the jumps that each operation took. The remarks come from a second "
    "compilation, whose code was checked to be the same as that of the counted binary. The "
    "table has the hottest loop with a remark; hot_loops.csv has every one, for all schemes. "
    "A loop that the compiler vectorised and that has no vector instructions ran its scalar "
    "version, for example because a check for overlap or for enough iterations failed."
)


def instruction_sections(analysis: Analysis) -> Iterator[Section]:
    if not (counts := counts_of(analysis)):
        return
    heading = "Fewer instructions, or more per cycle"
    if counts.counted.empty:
        reasons = numbers.listed(counts.totals["problem"], most=2)
        yield Section(heading, [f"No instructions were counted: {reasons.rstrip('.')}."])
        return
    if not where(counts.counted, emulated=False).empty:
        blocks: list[Block] = [
            split := _split(counts),
            Figures("speedup_split"),
            _table(counts),
            _METHOD,
        ]
        yield Section(heading, blocks, "instructions", [split])
    if not (parts := first_case(timed_parts(counts.breakdown))).empty:
        parts = where(parts, variant=parts["variant"].iloc[-1])
        table = tables.breakdown_table(parts)
        yield Section("Where the time goes", [_breakdown(parts), Figures("breakdown"), table])
    if not (loops := having(counts.loops, "remarks")).empty:
        table = tables.loop_table(_hottest(first_case(loops)))
        yield Section("Compiler remarks on the hot loops", [_LOOPS, table])
    if not (rows := counts.across_architectures).empty:
        table = tables.architecture_table(counts, where(rows, scheme=first(rows, "scheme")))
        finding = _architectures(counts, rows)
        answer = _counts_by_build(counts, rows)
        blocks = [answer, Figures("architectures"), table, finding, _METHOD]
        yield Section(
            "Other instruction sets",
            blocks,
            "architectures",
            [answer],
            list(_vector_use(counts, rows)),
        )


def _table(counts: Counts) -> Table:
    if (steps := counts.steps).empty:
        return tables.count_table(first_case(counts.native))
    main = where(steps, step=str(counts.view.main_step))
    return tables.split_table(first_case(steps if main.empty else main))


def _split(counts: Counts) -> str:
    if finite(counts.totals, "cycles").empty:
        return "This machine's unit is not cycles, so there is no IPC."
    step = counts.view.main_step
    if not step or (rows := finite(counts.of_step(step), "ipc_ratio")).empty:
        return ""
    fewer, ipc = rows["instruction_ratio"], rows["ipc_ratio"]
    return (
        f"For {step}, the factor from fewer instructions is {value_range(fewer, numbers.ratio)} "
        f"(geometric mean {numbers.ratio(geometric_mean(fewer))}), and that from IPC is "
        f"{value_range(ipc, numbers.ratio)} ({numbers.ratio(geometric_mean(ipc))}). A factor "
        "below 1 works against the speedup."
        + " Some of these timings were noisy." * caveats.any_noisy(rows)
        + caveats.left_out(counts.of_step(step), "comparison")
    )


def _breakdown(parts: pd.DataFrame) -> str:
    rows = where(parts, operation=parts["operation"].iloc[-1])
    rest, explained = where(rows, part=UNEXPLAINED), rows[rows["part"] != UNEXPLAINED]
    found = ""
    if not rest.empty and not explained.empty:
        largest = max(each_row(explained), key=lambda row: row["share"])
        found = (
            f"In {largest['operation']} of {largest['case']} {largest['variant']}, the largest part "
            f"is {part_name(largest)}, with {largest['share']:.0%} of the time, and "
            f"{first(rest, 'share'):.0%} is unexplained. "
        )
    return (
        f"{found}Calls were counted in the binary. Where the compiler has inlined an inner "
        "operation, or another function does its work, there is no call, and the time is counted "
        "for the caller. hot_functions.csv names the functions that contain the instructions."
    )


def _hottest(loops: pd.DataFrame) -> pd.DataFrame:
    """One loop per operation and build. Inner operations come first, so a shared loop is theirs."""
    hottest = loops.drop_duplicates(["operation", "variant", "compiler"])
    return hottest.drop_duplicates(["variant", "compiler", "file", "line"]).head(_MOST_LOOPS)


def _last_operation(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    rows = where(rows, scheme=first(rows, "scheme"))
    return where(rows, operation=counts.view.operations(rows)[-1])


def _counts_by_build(counts: Counts, rows: pd.DataFrame) -> str:
    rows = _last_operation(counts, rows)
    targets = grouped(
        counts.builds(rows), lambda row: target(row, with_vectors=False).partition(",")[0]
    )
    parts = [
        f"On {name}, it executes "
        + numbers.listed(
            (
                f"{numbers.compact(row['instructions'])} as {row['variant']}{row['which']}"
                for row in own
            ),
            9,
        )
        + "."
        for name, own in targets.items()
    ]
    return (
        f"We counted the instructions in one {first(rows, 'operation')} of {first(rows, 'scheme')}. "
        + " ".join(parts)
    )


def _vector_use(counts: Counts, rows: pd.DataFrame) -> Iterator[str]:
    if len(rows := finite(_last_operation(counts, rows), "vector_share")) > 1:
        shares = span(rows, "vector_share", whole_percent, lambda row: row["variant"])
        yield (
            f"The share of vector instructions in {first(rows, 'operation')} ranges {shares}. Allowing "
            "a compiler to use a vector extension need not make it use much of it, and counts on "
            "different instruction sets do not predict their times."
        )


def _architectures(counts: Counts, rows: pd.DataFrame) -> str:
    builds = "; ".join(
        f"{row['variant']} is for {target(row)}, by {row['compiler']}"
        for row in counts.builds(rows)
    )
    return (
        f"{builds}. An emulated build passed the same gate under QEMU, and has no cycle count. "
        "Instructions of different sets do different amounts of work, so fewer of them need not "
        "mean less time, and the counts for scalable vectors hold only for the length given."
    )
