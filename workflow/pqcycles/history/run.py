"""`history`: examines the commits, times the new versions, confirms the steps, and tabulates."""

from collections.abc import Iterator, Mapping, Sequence

from pqcycles.analysis.rows import Row
from pqcycles.history import tables
from pqcycles.history.commits import Commit
from pqcycles.history.examine import Examiner
from pqcycles.history.result import COLUMNS, History
from pqcycles.history.series import Series
from pqcycles.history.store import Build, Examined, Store
from pqcycles.history.subject import Subject
from pqcycles.history.timing import Order, Point, Timer
from pqcycles.util.grouping import grouped
from pqcycles.util.progress import Reporter
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)


def points_by_build(
    commits: Sequence[Commit], examined: Mapping[str, Examined]
) -> dict[Build, list[Point]]:
    points = (Point(commit, state) for commit in commits for state in examined[commit.id].states)
    return grouped(points, lambda point: point.state.build)


def run_history(
    subject: Subject, commits: Sequence[Commit], store: Store, reporter: Reporter
) -> History:
    examiner = Examiner(subject, store, lambda text: reporter.say("progress", text))
    points = points_by_build(commits, examiner.examine(commits))
    stored = grouped(store.batches(), lambda batch: batch.build)
    series = {build: Series(own, stored.get(build, ())) for build, own in points.items()}
    timer = Timer(subject, store, examiner, reporter)

    def time(orders: Sequence[Order]) -> None:
        for batch in timer.time(orders):
            series[batch.build].add(batch)

    # New orders follow whenever the measuring machine refuses a reference.
    given: list[Order] = []
    while orders := [o for own in series.values() for o in own.to_time() if o not in given]:
        time(orders)
        given += orders
    comparisons = sum(len(own.changes) for own in series.values())
    time([order for own in series.values() for order in own.to_confirm(comparisons)])
    return _tabulated(subject, commits, points, series, comparisons)


def _tabulated(
    subject: Subject,
    commits: Sequence[Commit],
    points: Mapping[Build, Sequence[Point]],
    series: Mapping[Build, Series],
    comparisons: int,
) -> History:
    positions = {commit.id: place for place, commit in enumerate(commits)}
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for build, own in series.items():
        steps = list(tables.step_rows(own, positions, comparisons))
        rows["history"] += tables.history_rows(own, points[build], subject.operations(build))
        rows["steps"] += steps
        rows["drift"] += tables.drift_rows(own, positions, steps)
        rows["leaks"] += tables.leak_rows(own, positions)
    for own_rows in rows.values():
        own_rows.sort(key=lambda row: positions[row["commit"]])
    unsettled = [
        b.commit.short
        for own in series.values()
        for a, b in own.changes
        if own.open_on(a, b, comparisons)
    ]
    return History(
        subject.study.name,
        {name: COLUMNS.table(name, own) for name, own in rows.items()},
        list(_summary(rows, commits, comparisons, is_open=bool(unsettled))),
        list(_warnings(rows, series, unsettled)),
    )


def _summary(
    rows: Mapping[str, list[Row]], commits: Sequence[Commit], changes: int, *, is_open: bool
) -> Iterator[str]:
    for own in grouped(rows["leaks"], lambda row: (row["commit"], row["change"])).values():
        yield _WORDS.leak(own[0], [row["function"] for row in own])
    by_verdict = grouped(rows["steps"], lambda row: row["verdict"])
    slower, faster = (
        {row["commit"] for row in by_verdict.get(v, ())} for v in ("slower", "faster")
    )
    yield _WORDS.steps(len(commits) - 1, changes, len(slower), len(faster), is_open)
    if slower:
        yield _WORDS.largest(max(rows["steps"], key=lambda row: row["ratio"]))
    if drifting := [row for row in rows["drift"] if row["verdict"] in ("slower", "faster")]:
        yield _WORDS.drift(max(drifting, key=lambda row: row["ratio"]))


def _warnings(
    rows: Mapping[str, list[Row]], series: Mapping[Build, Series], unsettled: Sequence[str]
) -> Iterator[str]:
    gaps = [row for row in rows["history"] if row["status"] not in ("ok", "unsupported")]
    if gaps:
        yield _WORDS.gaps(len({row["commit"] for row in gaps}), gaps[0])
    if unsettled:
        yield _WORDS.unsettled(unsettled)
    if noisy := {row["commit"] for row in rows["history"] if row.get("quality") == "noisy"}:
        yield _WORDS.noisy(len(noisy))
    unchecked = [
        point.commit.short
        for own in series.values()
        for point in own.points
        if own.leaks.get(point.code, ()) is None
    ]
    if unchecked:
        yield _WORDS.unchecked(unchecked)
