"""The paper's sections on threads and on SMT."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.threads.report import tables
from pqcycles.features.threads.report.groups import labelled_rows, loaded, thread_groups
from pqcycles.features.threads.report.published import OURS, THEIRS, latencies_beside, publication
from pqcycles.features.threads.stored import PASS, SINGLE, Settings
from pqcycles.features.threads.tables.notices import SMT
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.findings import value_range
from pqcycles.report.frames import FigureGroup, by, figure_groups, first, having, table_of, where
from pqcycles.report.table_builder import if_short
from pqcycles.util import numbers
from pqcycles.wording.citations import cite_author

_MOST_MACHINES_IN_THE_ABSTRACT = 2
_PLACES = {
    "cores": "each on a core of its own",
    "siblings": "sharing cores as sibling threads",
    "oversubscribed": "time-sharing the CPUs",
}


def thread_sections(analysis: Analysis) -> Iterator[Section]:
    if (rows := labelled_rows(analysis, "threads")).empty:
        return
    groups = list(thread_groups(analysis))
    settings = Settings.model_validate(analysis.run.passes[PASS].settings)
    answers = list(thread_headline(analysis))
    blocks: list[Block] = [
        *(item for group in groups for item in _findings(group)),
        *_unsafe(rows),
    ]
    blocks += [Figures("threads-slowdown"), Figures("threads-throughput")]
    blocks += [*map(tables.slowdown_table, groups), *map(tables.throughput_table, groups)]
    blocks += _method(settings, where(rows, status="ok")) if groups else []
    yield Section("Many threads at once", blocks, "threads", answers, list(_discussion(groups)))
    yield Section(
        "Simultaneous multithreading",
        _smt(analysis),
        None if table_of(analysis, "smt").empty else "threads",
    )
    if matched := [own for group in groups if not (own := latencies_beside(group.rows)).empty]:
        blocks = [_comparison(pd.concat(matched)), Figures("threads-published")]
        blocks += [
            *map(tables.published_latencies, groups),
            *map(tables.published_slowdowns, groups),
        ]
        yield Section(f"Threads, beside {publication().author}", blocks, part="replication")


def imported_sections(analysis: Analysis) -> Iterator[Section]:
    if analysis.run.imports and "threads" in analysis.tables:
        table = tables.imported_slowdowns(analysis.tables["threads"])
        yield Section("Threads", [if_short(table, file_type="csv")])


def thread_headline(analysis: Analysis) -> Iterator[str]:
    """For the abstract: the largest count above 1 that gave each thread a CPU of its own."""
    if (rows := labelled_rows(analysis, "threads")).empty:
        return
    rows = loaded(where(rows, status="ok", experiment=SINGLE))
    machines = by(rows[rows["placement"] != "oversubscribed"], "machine")
    for machine, own in machines[:_MOST_MACHINES_IN_THE_ABSTRACT]:
        if _all_noisy(most := _most_threads(own)):
            yield f"On {machine}, the throughput of {_workers(most)} is too noisy to state."
            continue
        yield (
            f"On {machine}, {_workers(most)}, {_PLACES[first(most, 'placement')]}, give "
            f"{_range(most, 'throughput_gain')} the throughput of one.{_noise_note(most)}"
        )


def _most_threads(rows: pd.DataFrame) -> pd.DataFrame:
    return where(rows, threads=rows["threads"].max())


def _workers(rows: pd.DataFrame) -> str:
    return f"{first(rows, 'threads')} {first(rows, 'workers')}"


def _range(rows: pd.DataFrame, column: str, suffix: str = numbers.TIMES) -> str:
    """Leaves out noisy results, as they would set both ends. `_noise_note` says so."""
    return value_range(where(rows, quality="ok")[column], lambda value: f"{value:.2f}{suffix}")


def _all_noisy(rows: pd.DataFrame) -> bool:
    return where(rows, quality="ok").empty


def _noise_note(rows: pd.DataFrame) -> str:
    noisy = len(where(rows, quality="noisy"))
    return f" That leaves out {noisy} of {len(rows)} results as noisy." * bool(noisy)


def _method(settings: Settings, rows: pd.DataFrame) -> list[Block]:
    counts = settings.counts
    chosen = "The variant of each scheme that was fastest in the timing"
    which = chosen if settings.variants == "fastest" else "Each build"
    apart = " Each is a process of its own." * (settings.workers == "processes")
    cut = numbers.listed(
        f"{row['means']:.0f} of {row['calls']:.0f} for {row['build']}"
        for row in each_row(having(rows, "cut_short"))
    )
    return [
        f"{which} runs on {numbers.listed(map(str, settings.threads), most=12)} threads, each "
        f"pinned to a CPU, with its own keys, buffers and randomness.{apart} In the experiment "
        "\u2018all\u2019, a thread measures each operation in turn, with no barrier between them. In "
        "\u2018single\u2019, it measures one operation. Threads start together, check what they compute, "
        "and keep working until the last has finished. The clock is wall time, and no sample is "
        "left out.",
        f"A thread's cost is the least of {counts.means} means of {counts.calls} calls"
        + f" (the budget allowed {cut})" * bool(cut)
        + ". Its slowdown is that cost divided by the cost of one thread alone. For the normalised "
        "latency, every thread does the same work and then stops. The time until all have finished "
        "is divided by the time of one thread, and by the threads per physical core where that "
        "exceeds one. Each result is a median over rounds of fresh processes, and its interval "
        "comes from resampling those rounds.",
    ]


def _unsafe(rows: pd.DataFrame) -> Iterator[str]:
    for reason, own in by(rows[rows["status"] != "ok"], "reason"):
        builds = numbers.listed(own["build"])
        yield f"There are no results for {builds}, as threads are not safe there: {reason}."


def _findings(group: FigureGroup) -> Iterator[str]:
    """One for the largest thread count of each placement."""
    for placement, own in by(loaded(where(group.rows, experiment=SINGLE)), "placement"):
        if _all_noisy(rows := _most_threads(own)):
            yield f"With {_workers(rows)} on {group.machine}, every operation's throughput is noisy."
            continue
        waits = f" Including waits, a call takes {_range(rows, 'sustained_slowdown')} as long."
        yield (
            f"With {_workers(rows)} on {group.machine}, {_PLACES[placement]}, the throughput "
            f"of an operation is {_range(rows, 'throughput_gain')} that of one. The mean slowdown "
            f"is {_range(rows, 'mean_slowdown')}, and the normalised latency "
            f"{_range(rows, 'normalised_latency', '')}."
            + waits * (placement == "oversubscribed")
            + _noise_note(rows)
        )


def _discussion(groups: list[FigureGroup]) -> Iterator[str]:
    for group in groups[:1]:
        rows = loaded(where(group.rows, experiment=SINGLE, placement="oversubscribed"))
        if not rows.empty and not _all_noisy(most := _most_threads(rows)):
            yield (
                f"With {_workers(most)}, more than there are CPUs, the throughput is "
                f"{_range(most, 'throughput_gain')} that of one, while a call takes "
                f"{_range(most, 'sustained_slowdown')} as long, including its waits. The least mean, "
                f"which earlier work reports, shows only {_range(most, 'mean_slowdown')}."
                + _noise_note(most)
            )


def _smt(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = list(where(analysis.tables["notices"], topic=SMT)["text"])
    for group in figure_groups(labelled_rows(analysis, "smt"), "machine"):
        if _all_noisy(rows := group.rows):
            blocks.append(f"On {group.machine}, every result with a second thread is noisy.")
            continue
        blocks.append(
            f"On {group.machine}, a second thread on a core brings its throughput to "
            f"{_range(rows, 'throughput_gain')} that of one thread, where a second core gives "
            f"{_range(rows, 'two_core_gain')}. In return, each call takes "
            f"{_range(rows, 'latency_cost')} as long as on two cores.{_noise_note(rows)}"
        )
    return [*blocks, *tables.smt_table(analysis)]


def _comparison(rows: pd.DataFrame) -> str:
    study = publication()
    ours = where(rows, source=OURS, placement="oversubscribed")["threads_per_core"]
    theirs = where(rows, source=THEIRS, placement="siblings")["threads_per_core"]
    unlike = numbers.listed(f"{n:g}" for n in sorted(set(ours) & set(theirs)))
    warning = (
        f" At {unlike} threads per core theirs are siblings, while ours time-share one CPU, so the "
        "difference is no measure of SMT."
    )
    return (
        f"These experiments are from {study.author}{cite_author(study.author)}. Their results are "
        "shown beside ours wherever "
        f"the threads per physical core are equal. {study.caveat}{warning * bool(unlike)}"
    )
