"""The rows of a history's tables, for one build."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from pqcycles.analysis.ratios import as_columns, estimate_in, independent_ratio
from pqcycles.analysis.rows import Row
from pqcycles.history.series import Series
from pqcycles.history.timing import Point
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util.grouping import grouped

Positions = Mapping[str, int]  # of each commit


def _about(point: Point) -> Row:
    commit = point.commit
    return {"commit": commit.id, "subject": commit.subject, **point.state.build._asdict()}


def _between(before: Point, after: Point, positions: Positions) -> Row:
    count = positions[after.commit.id] - positions[before.commit.id]
    return _about(after) | {"previous": before.commit.id, "commits": count}


def _interval(estimate: Estimate) -> Row:
    return as_columns(estimate, "ratio")


def history_rows(
    series: Series, points: Sequence[Point], operations: Sequence[str]
) -> Iterator[Row]:
    for position, point in enumerate(points):
        about = _about(point) | {"position": position, "date": point.commit.date}
        ratios = series.relative(point.code) if point.code else {}
        for key, ratio in ratios.items():
            cost = series.costs[point.code][key]
            found = {"status": "ok", "reason": "", "measured_at": series.measured_at[point.code]}
            yield (
                about | dict(cost) | found | _interval(ratio.estimate) | {"quality": ratio.quality}
            )
        state = series.failed.get(point.code, point.state)
        gap = {"processor": "", "status": state.status, "reason": state.reason}
        if state.status == "ok":
            gap |= {
                "status": "unsupported",
                "reason": "it, or the first commit, lacks this operation",
            }
        timed = {operation for _, operation in ratios}
        yield from (about | gap | {"operation": own} for own in operations if own not in timed)


def step_rows(series: Series, positions: Positions, comparisons: int) -> Iterator[Row]:
    """Only the fresh samples count."""
    for before, after in series.changes:
        for ratio in series.confirmations.get((before.code, after.code), ()):
            if (found := ratio.verdict(comparisons)) in ("slower", "faster"):
                about = {"processor": ratio.processor, "operation": ratio.operation}
                judged = {"p_adjusted": ratio.adjusted_p(comparisons), "verdict": found}
                yield (
                    _between(before, after, positions) | about | _interval(ratio.estimate) | judged
                )


def drift_rows(series: Series, positions: Positions, steps: Sequence[Row]) -> Iterator[Row]:
    """From the first to the last commit that each processor timed without a break."""
    timed = ((key, point) for point in series.points for key in series.relative(point.code))
    order = {point.commit.id: place for place, point in enumerate(series.points)}
    for key, own in grouped(timed, lambda pair: pair[0]).items():
        points = [point for _, point in own]
        breaks = [b for a, b in pairwise(points) if order[b.commit.id] - order[a.commit.id] > 1]
        first, last = (breaks or points[:1])[-1], points[-1]
        if first.code == last.code:
            continue
        fresh = series.confirmations.get((first.code, last.code), ())
        total = next((r.estimate for r in fresh if (r.processor, r.operation) == key), None)
        ends = (series.relative(point.code)[key].estimate for point in (last, first))
        rest = total = total or independent_ratio(*ends)
        for step in steps:
            place = positions[step["commit"]]
            is_within = positions[first.commit.id] < place <= positions[last.commit.id]
            if (step["processor"], step["operation"]) == key and is_within:
                rest = independent_ratio(rest, estimate_in(step, "ratio"))
        about = {"processor": key[0], "operation": key[1], "total": total.value}
        yield _between(first, last, positions) | about | _interval(rest) | {"verdict": _drift(rest)}


def _drift(rest: Estimate) -> str:
    least, most = 1 - SAME_WITHIN, 1 + SAME_WITHIN
    if rest.low > most or rest.high < least:
        return "slower" if rest.value > 1 else "faster"
    return "same" if least <= rest.low and rest.high <= most else "unclear"


def leak_rows(series: Series, positions: Positions) -> Iterator[Row]:
    """A commit that could not be checked is passed over, like a gap."""
    checked = [(p, own) for p in series.points if (own := series.leaks.get(p.code)) is not None]
    for (before, old), (after, new) in pairwise(checked):
        for change, leaks in (("brought", new - old), ("removed", old - new)):
            for kind, function in sorted(leaks):
                # A function may only have been renamed or inlined.
                is_moved = kind in {k for k, _ in new - old} & {k for k, _ in old - new}
                found = {
                    "change": f"{change} or moved" if is_moved else change,
                    "kind": kind,
                    "function": function,
                }
                yield _between(before, after, positions) | found
