"""The paper's sections on threads and on SMT."""

from collections.abc import Iterator

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows, records
from pqcycles.features.threads.report import tables
from pqcycles.features.threads.report.groups import FigureGroup, labelled_rows, sheets
from pqcycles.features.threads.report.published import latencies_beside, publication
from pqcycles.features.threads.stored import PASS, SINGLE, Settings
from pqcycles.features.threads.tables.notices import SMT
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.util import numbers

_MOST_MACHINES_IN_THE_ABSTRACT = 2
_PLACES = {
    "cores": "each on a core of its own",
    "siblings": "sharing cores as sibling threads",
    "oversubscribed": "taking turns on the CPUs",
}


def thread_sections(analysis: Analysis) -> Iterator[Section]:
    if not (rows := labelled_rows(analysis, "threads")):
        return
    all_sheets = list(sheets(analysis))
    settings = Settings.model_validate(analysis.run.passes[PASS].settings)
    blocks: list[Block] = _method(settings, all_sheets) if all_sheets else []
    blocks += [*_unsafe(rows), Bullets([text for one in all_sheets for text in _findings(one)])]
    blocks += [Figures("threads-slowdown"), Figures("threads-throughput")]
    for make in (tables.slowdown_table, tables.throughput_table):
        blocks += map(make, all_sheets)
    yield Section("Many threads at once", blocks)
    yield Section("Simultaneous multithreading", _smt(analysis))
    if matched := [row for sheet in all_sheets for row in latencies_beside(sheet)]:
        blocks = [_comparison(matched), Figures("threads-published")]
        for make in (tables.published_latencies, tables.published_slowdowns):
            blocks += map(make, all_sheets)
        yield Section(f"Threads, beside {publication().author}", blocks)


def thread_headline(analysis: Analysis) -> list[str]:
    """For the abstract: the most threads that did not take turns, if more than one."""
    timed = [row for sheet in sheets(analysis) for row in sheet.where(experiment=SINGLE)]
    timed = [row for row in timed if row["placement"] != "oversubscribed" and row["threads"] > 1]
    sentences = []
    for (machine,), own in grouped_rows(timed, "machine").items():
        most = max(own, key=lambda row: row["threads"])
        rows = [row for row in own if row["threads"] == most["threads"]]
        sentences.append(
            f"On {machine}, {most['threads']} {most['workers']}, {_PLACES[most['placement']]}, give "
            f"{_span(rows, 'throughput_gain')} the throughput of one.{_doubt(rows)}"
        )
    return sentences[:_MOST_MACHINES_IN_THE_ABSTRACT]


def _span(rows: list[Row], figure: str, suffix: str = numbers.TIMES) -> str:
    values = [row[figure] for row in rows]
    return " to ".join(dict.fromkeys(f"{end:.2f}{suffix}" for end in (min(values), max(values))))


def _method(settings: Settings, all_sheets: list[FigureGroup]) -> list[Block]:
    rows = [row for sheet in all_sheets for row in sheet.rows]
    counts = settings.counts
    which = "The fastest variant of each scheme" if settings.variants == "fastest" else "Each build"
    apart = " Each is a process of its own." * (settings.workers == "processes")
    cut = numbers.listed(
        f"{row['means']:.0f} of {row['calls']:.0f} for {row['build']}"
        for row in rows
        if row["cut_short"]
    )
    return [
        f"{which} runs on {numbers.listed(map(str, settings.threads), most=12)} threads, each "
        f"pinned to a CPU, with its own keys, buffers and coins.{apart} In the experiment all, a "
        "thread measures each operation in turn, with no barrier between them. In single, it "
        "measures one. Threads start together, check what they compute, and keep up their load "
        "until the last has finished. The clock is wall time, and no sample is left out.",
        f"A thread's cost is the least of {counts.means} means of {counts.calls} calls"
        + f" (the budget allowed {cut})" * bool(cut)
        + ". Its slowdown is that over the cost of one thread alone. The normalised latency is "
        "the time for all threads to finish the same work each, with no load kept up, over the "
        "time of one thread, and divided by the threads per physical core where that exceeds one. "
        "Each figure is a median over rounds of fresh processes, which its interval resamples.",
    ]


def _unsafe(rows: list[Row]) -> Iterator[str]:
    unsafe = [row for row in rows if row["status"] != "ok"]
    for (reason,), own in grouped_rows(unsafe, "reason").items():
        builds = numbers.listed(row["build"] for row in own)
        yield f"There are no figures of {builds}, as threads are not safe there: {reason}."


def _findings(sheet: FigureGroup) -> Iterator[str]:
    """Of each placement, the most threads that had it."""
    loaded = [row for row in sheet.where(experiment=SINGLE) if row["threads"] > 1]
    for (placement,), own in grouped_rows(loaded, "placement").items():
        most = max(row["threads"] for row in own)
        rows = [row for row in own if row["threads"] == most]
        turns = f" With its waits, a call takes {_span(rows, 'sustained_slowdown')} as long."
        yield (
            f"With {most} {sheet.workers} on {sheet.machine}, {_PLACES[placement]}, the throughput "
            f"of an operation is {_span(rows, 'throughput_gain')} that of one. The mean slowdown "
            f"is {_span(rows, 'mean_slowdown')}, and the normalised latency "
            f"{_span(rows, 'normalised_latency', '')}."
            + turns * (placement == "oversubscribed")
            + _doubt(rows)
        )


def _doubt(rows: list[Row]) -> str:
    return " Some of these figures are noisy." * any(row["quality"] == "noisy" for row in rows)


def _smt(analysis: Analysis) -> list[Block]:
    notices = records(analysis.tables["notices"])
    blocks: list[Block] = [notice["text"] for notice in notices if notice["topic"] == SMT]
    for (machine,), rows in grouped_rows(labelled_rows(analysis, "smt"), "machine").items():
        blocks.append(
            f"On {machine}, a second thread on a core brings its throughput to "
            f"{_span(rows, 'throughput_gain')} that of one thread, where a second core gives "
            f"{_span(rows, 'two_core_gain')}. In return, each call takes "
            f"{_span(rows, 'latency_cost')} as long as on two cores.{_doubt(rows)}"
        )
    return [*blocks, tables.smt_table(analysis)]


def _comparison(matched: list[Row]) -> str:
    study = publication()
    unlike = sorted(
        row["threads_per_core"]
        for row in matched
        if (row["placement"], row["theirs"]["placement"]) == ("oversubscribed", "siblings")
    )
    turns = (
        f" At {numbers.listed(f'{n:g}' for n in unlike)} threads a core theirs are siblings, while "
        "ours take turns on one CPU: the difference is no measure of SMT."
    )
    return (
        f"These experiments are from {study.citation}. Their figures stand beside ours wherever "
        f"the threads per physical core are equal. {study.caveat}{turns * bool(unlike)}"
    )
