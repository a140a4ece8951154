"""What is timed, confirmed and reported, given made-up measurements."""

import pytest

from pqcycles.history import bisection, tables
from pqcycles.history.commits import Commit
from pqcycles.history.series import Series
from pqcycles.history.store import Batch, Build, Cost, Ratio, State
from pqcycles.history.timing import Order, Point

BUILD = Build("Toy", "ref", "gcc")


def points(costs):
    """Each commit's code is named after its true cost."""
    return [
        Point(Commit(f"c{n}", "", "", ""), State(build=BUILD, status="ok", code=str(cost)))
        for n, cost in enumerate(costs)
    ]


def measured(order, processor="P", error=lambda code: 1, p_holm=1e-9):
    costs = {point.code: float(point.code) * error(point.code) for point in order.points}
    about = {"processor": processor, "operation": "encaps", "quality": "ok"}
    ratios = [
        Ratio(
            baseline=a,
            code=b,
            value=(r := costs[b] / costs[a]),
            low=r * 0.998,
            high=r * 1.002,
            p_holm=p_holm,
            **about,
        )
        for n, a in enumerate(costs)
        for b in list(costs)[n + 1 :]
    ]
    return Batch(
        build=BUILD,
        reference="" if order.attempt else order.points[0].code,
        commits={point.code: point.commit.id for point in order.points},
        costs=[Cost(code=code, cost=cost, unit="cycles", **about) for code, cost in costs.items()],
        ratios=ratios,
        failed={},
        leaks={},
    )


def findings(series, comparisons=10):
    positions = {point.commit.id: n for n, point in enumerate(series.points)}
    steps = list(tables.step_rows(series, positions, comparisons))
    return steps, list(tables.drift_rows(series, positions, steps))


def completed(costs, first=measured, second=measured):
    series = Series(points(costs), [])
    for stage, measure in ((Series.to_time, first), (lambda own: own.to_confirm(10), second)):
        for order in list(stage(series)):
            series.add(measure(order))
    assert not [*series.to_time(), *series.to_confirm(10)]
    return series


def test_small_losses_are_a_drift_beside_the_step():
    costs = [1000 + 3 * n for n in range(11)] + [1030 * 1.05]
    [step], [drift] = findings(completed(costs))
    assert (step["commit"], step["verdict"]) == ("c11", "slower")
    assert drift["ratio"] == pytest.approx(1.03) and drift["verdict"] == "slower"


def test_a_step_needs_fresh_samples_and_the_correction_for_the_commits():
    unlucky = completed([1000, 1001], first=lambda o: measured(o, error=lambda c: float(c) - 999))
    assert not findings(unlucky)[0]
    weak = completed([1000, 1020], second=lambda order: measured(order, p_holm=0.01))
    assert findings(weak, comparisons=1)[0] and not findings(weak, comparisons=10)[0]


def test_another_processor_times_the_reference_again_and_gets_its_own_line():
    [earlier] = map(measured, Series(points([1000, 1001, 1002]), []).to_time())
    every = points([1000, 1001, 1002, 1100])
    series = Series(every, [earlier])
    [order] = series.to_time()
    assert [point.commit.id for point in order.points] == ["c0", "c2", "c3"]
    series.add(measured(order, processor="Q", error=lambda _: 2))
    rows = tables.history_rows(series, every, ["encaps"])
    lines = {(row["processor"], row["commit"]): round(row["ratio"], 3) for row in rows}
    assert lines == {
        ("P", "c0"): 1,
        ("P", "c1"): 1.001,
        ("P", "c2"): 1.002,
        ("Q", "c0"): 1,
        ("Q", "c2"): 1.002,
        ("Q", "c3"): 1.1,
    }


def test_a_reference_that_the_machine_refuses_is_replaced_by_the_next_version():
    series = Series(every := points([1000, 1001, 1100]), [])
    [order] = series.to_time()
    failed = {"1000": State(build=BUILD, status="unsupported")}
    series.add(first := measured(order).model_copy(update={"failed": failed}))
    [again] = series.to_time()
    assert [point.code for point in again.points] == ["1001", "1100"]
    resumed = Series(every, [first, measured(again)])
    assert not list(resumed.to_time())
    rows = tables.history_rows(resumed, every, ["encaps"])
    assert [row["status"] for row in rows] == ["unsupported", "ok", "ok"]


def test_versions_that_were_all_refused_are_tried_again_and_then_kept():
    every = points([1000, 1001])
    [order] = Series(every, []).to_time()
    failed = {point.code: State(build=BUILD, status="unsupported") for point in every}
    refused = measured(order).model_copy(update={"failed": failed})
    assert list(Series(every, [refused]).to_time()) == [order]
    assert Series(every, [refused, measured(order)]).relative("1001")


def test_only_the_processor_that_saw_a_step_can_dismiss_it():
    series = Series(points([1000, 1100]), [])
    series.add(measured(*series.to_time()))
    series.add(measured(*series.to_confirm(10), processor="Q", error=lambda code: 1 / float(code)))
    [order] = series.to_confirm(10)
    assert order.processor == "P"
    series.add(measured(order))
    assert [step["processor"] for step in findings(series)[0]] == ["P"]
    assert not list(series.to_confirm(10))


@pytest.mark.parametrize(
    ("before", "high", "is_spread"),
    [(1001, 1.1, False), (1050, 1.05, True), (1050, 1.1, False), (1050, None, False)],
)
def test_bisect_calls_a_loss_spread_only_if_the_intervals_separate(before, high, is_spread):
    good, previous, bad = points([1000, before, 1100])
    [total], [step] = (measured(Order([own, bad])).ratios for own in (good, previous))
    step = step.model_copy(update={"high": high, "low": high and step.low})
    culprit = bisection.Culprit(bad, previous.commit, 0, total, step, 2)
    assert ("is spread over" in bisection._WORDS.found(culprit, 1.01)) == is_spread


def test_a_wide_interval_is_confirmed_and_stays_open_until_it_decides():
    def noisy(order):
        batch = measured(order, p_holm=0.02)
        wide = [
            r.model_copy(update={"low": r.value - 0.02, "high": r.value + 0.02})
            for r in batch.ratios
        ]
        return batch.model_copy(update={"ratios": wide})

    series = Series(points([1000, 1001]), [])
    series.add(noisy(*series.to_time()))
    series.add(noisy(*series.to_confirm(10)))
    assert [order.attempt for order in series.to_confirm(10)] == [2]


def test_the_work_grows_in_proportion_to_the_versions():
    orders = list(Series(points(range(1000, 2000)), []).to_time())
    assert max(len(order.points) for order in orders) == 10 and len(orders) == 125
