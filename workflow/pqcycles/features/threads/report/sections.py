"""The paper's sections on threads and on SMT."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.threads.report import tables
from pqcycles.features.threads.report.groups import labelled_rows, loaded, thread_groups
from pqcycles.features.threads.report.published import OURS, THEIRS, latencies_beside, publication
from pqcycles.features.threads.stored import PASS, SINGLE, Settings
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.frames import by, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View

_WORDS = prose_of(__file__)
_MOST_MACHINES_IN_THE_ABSTRACT = 2


def thread_sections(view: View) -> Iterator[Section]:
    if not view.run.protocol.has_samples and "threads" in view.tables:
        yield Section("Threads", [if_short(tables.imported_slowdowns(view), file_type="csv")])
    elif not (rows := labelled_rows(view, "threads")).empty:
        yield _under_load(view, rows)
        yield from _smt(view)
        yield from _beside_published(view)


def _most_threads(rows: pd.DataFrame, *keys: str) -> list[pd.DataFrame]:
    """The rows of the largest thread count, for each combination of `keys`."""
    groups = rows.groupby(list(keys), sort=False)
    return [where(own, threads=own["threads"].max()) for _, own in groups]


def _under_load(view: View, rows: pd.DataFrame) -> Section:
    timed, groups = where(rows, status="ok"), list(thread_groups(view))
    single = loaded(where(timed, experiment=SINGLE))
    settings = Settings.model_validate(view.run.passes[PASS].settings)
    blocks: list[Block] = [
        _WORDS.method(settings, timed) if groups else "",
        *(_WORDS.finding(view, own) for own in _most_threads(single, "machine", "placement")),
        _WORDS.unsafe(rows[rows["status"] != "ok"]),
        Figures("threads-throughput"),
        Figures("threads-slowdown"),
        *(tables.throughput_table(view, group) for group in groups),
        *(tables.slowdown_table(view, group) for group in groups),
    ]
    largest = _most_threads(single[single["placement"] != "oversubscribed"], "machine")
    answers = [_WORDS.answer(view, own) for own in largest[:_MOST_MACHINES_IN_THE_ABSTRACT]]
    return Section("Many threads at once", blocks, "threads", answers)


def _smt(view: View) -> Iterator[Section]:
    if not (rows := labelled_rows(view, "smt")).empty:
        found = [_WORDS.smt(view, own) for _, own in by(rows, "machine")]
        yield Section("Simultaneous multithreading", [*found, *tables.smt_table(view)], "threads")


def _beside_published(view: View) -> Iterator[Section]:
    groups = list(thread_groups(view))
    if not (matched := [own for g in groups if not (own := latencies_beside(g.rows)).empty]):
        return
    rows = pd.concat(matched)
    ours = where(rows, source=OURS, placement="oversubscribed")["threads_per_core"]
    theirs = where(rows, source=THEIRS, placement="siblings")["threads_per_core"]
    blocks: list[Block] = [
        _WORDS.comparison(publication(), [f"{n:g}" for n in sorted(set(ours) & set(theirs))]),
        Figures("threads-published"),
        *(tables.published_latencies(view, group) for group in groups),
        *(tables.published_slowdowns(view, group) for group in groups),
    ]
    yield Section(f"Threads, beside {publication().author}", blocks, part="replication")
