"""Rankings, the effect of the flag and anomalies, against a truth that is known."""

import math

import numpy as np
import pandas as pd
import pytest

from pqcycles.features.survey.tables import survey_tables
from pqcycles.features.survey.tables.anomalies import (
    LEVELS_INVERTED,
    SKEWED,
    SLOWER_AT_O3,
    TWO_MODES,
)
from pqcycles.results.analyse import analyse
from pqcycles.stats.modes import two_modes
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import from_groups
from support.project import SHARED, needs_shared
from support.simulated import add_job
from support.surveyed import flat, summary_of, surveyed_run


@pytest.fixture(scope="module", params=[1, -1], ids=["O2 first", "O3 first"])
def tables(tmp_path_factory, request):
    def costs(*cycles, kind="kem"):
        named = list(zip(("refo2", "ref", "avx2"), cycles, strict=True))[:: request.param]
        return flat({variant: cost for variant, cost in named if cost}, kind)

    truth = {
        "A-1": costs(150_000, 100_000, 20_000),
        "A-3": costs(300_000, 300_000, 15_000),
        "B": costs(80_000, 100_000, None),
        "C": costs(None, 900_000, 1_000),
        "S": costs(None, 10_000, None, kind="signature"),
    }
    schemes = {"A-1": {"family": "A"}, "A-3": {"family": "A", "level": 3}}
    path = tmp_path_factory.mktemp("run")
    folder = surveyed_run(path, truth, schemes=schemes, nodes=("n1", "n2"), failed=[("C", "avx2")])
    return analyse(folder).tables


def keygen(table, *columns, query="machine == 'n1'"):
    rows = table.query(f"operation == 'keygen' and {query}")
    return {scheme: tuple(values) for scheme, *values in rows[["scheme", *columns]].to_numpy()}


def test_equals_tie_and_kinds_and_machines_are_never_compared(tables):
    ranks = keygen(
        tables["rankings"], "rank", "worst_rank", query="machine == 'n2' and variant == 'ref'"
    )
    assert ranks == {"A-1": (1, 2), "B": (1, 2), "A-3": (3, 3), "C": (4, 4), "S": (1, 1)}
    assert "control" not in set(tables["rankings"]["variant"])


def test_each_scheme_at_its_fastest_build_that_passed_the_gate(tables):
    assert keygen(tables["fastest"], "variant", "rank") == {
        "A-3": ("avx2", 1),
        "A-1": ("avx2", 2),
        "B": ("refo2", 3),
        "C": ("ref", 4),
        "S": ("ref", 1),
    }
    assert len(tables["sizes"].query("scheme == 'C'")) == 1


def test_the_flag_is_judged_the_same_way_round_whatever_the_order(tables):
    assert keygen(tables["optimisation"], "baseline", "speedup", "verdict") == {
        "A-1": ("refo2", pytest.approx(1.5, rel=0.01), "faster"),
        "A-3": ("refo2", pytest.approx(1, rel=0.01), "same"),
        "B": ("refo2", pytest.approx(0.8, rel=0.01), "slower"),
    }
    effect = tables["optimisation"]
    assert ((effect["ci_low"] < effect["speedup"]) & (effect["speedup"] < effect["ci_high"])).all()


def test_finds_the_planted_anomalies_and_no_others(tables):
    found = tables["anomalies"].groupby(["scheme", "variant", "problem"]).size().to_dict()
    assert found == {("A-3", "avx2", LEVELS_INVERTED): 6, ("B", "ref", SLOWER_AT_O3): 6}


def row(scheme, median, width=0.01, **more):
    mean = more.get("mean", median)
    return {
        "scheme": scheme,
        "operation": "encaps",
        "variant": "ref",
        "unit": "cycles",
        "quality": "ok",
        "median": median,
        "ci_low": median * (1 - width),
        "ci_high": median * (1 + width),
        "mean": mean,
        "mean_ci_low": mean * (1 - width),
        "mean_ci_high": mean * (1 + width),
    } | more


def survey(*rows, schemes=()):
    return survey_tables({"summary": summary_of(rows)}, schemes)


def places(table):
    return list(zip(table["rank"], table["worst_rank"], strict=True))


def test_ties_are_not_transitive():
    table = survey(row("c", 103), row("a", 100), row("b", 101.5))["rankings"]
    assert places(table) == [(1, 2), (1, 3), (2, 3)]


def test_disturbed_samples_and_missing_intervals_widen_a_tie():
    assert places(survey(row("a", 100), row("b", 115))["rankings"]) == [(1, 1), (2, 2)]
    noisy = row("b", 115, quality="noisy")
    assert places(survey(row("a", 100), noisy)["rankings"]) == [(1, 1), (2, 2)]
    published = noisy | {"mean_ci_low": math.nan, "mean_ci_high": math.nan}
    assert places(survey(row("a", 100), published)["rankings"]) == [(1, 2)] * 2
    assert places(survey(row("a", 100), row("b", 103, math.nan))["rankings"]) == [(1, 2)] * 2


def test_units_are_never_compared():
    assert places(survey(row("a", 100), row("b", 900, unit="ns"))["fastest"]) == [(1, 1)] * 2


def test_the_mean_has_its_own_ranking():
    table = survey(row("a", 100, mean=300), row("b", 200))["rankings"]
    assert list(table["mean_rank"]) == [2, 1]


def test_a_table_of_means_alone_is_ranked_by_them():
    rows = [{"scheme": s, "operation": "sign", "mean": m} for s, m in (("a", 9.0), ("b", 3.0))]
    table = survey(*rows)["fastest"]
    assert list(zip(table["scheme"], table["mean_rank"], strict=True)) == [("b", 1), ("a", 2)]
    assert list(table["rank"]) == [1, 2] and table["median_rank"].isna().all()


def test_the_fastest_build_names_those_it_ties_with():
    rows = [
        row("a", cost, compiler=name) for name, cost in (("gcc", 101), ("clang", 100), ("old", 200))
    ]
    (best,) = survey(*rows)["fastest"].to_dict("records")
    assert (best["compiler"], best["tied_with"]) == ("clang", "ref (gcc)")


@pytest.mark.parametrize(
    ("given", "by_design"),
    [
        (row("a", 100, mean=130), [False]),
        (row("a", 100, mean=130, varies=True), [True]),
        (row("a", 100, mean=105), []),
        (row("a", 100, 0.2, mean=130), []),
        (row("a", 100, mean=300, quality="noisy"), []),
    ],
)
def test_a_far_mean(given, by_design):
    assert list(survey(given)["anomalies"]["by_design"]) == by_design


def test_what_varies_in_one_build_only_does_not_vary_by_design():
    varying = row("a", 100, mean=130, varies=True)
    assert list(survey(varying, row("a", 20, variant="avx2"))["anomalies"]["by_design"]) == [False]


def test_two_modes_reach_the_table(tmp_path):
    folder = surveyed_run(tmp_path, {"A": flat({"ref": 20_000}), "B": flat({"ref": 20_000})})
    run = folder.record()
    study = run.study.model_copy(update={"jobs": 2})
    run.model_copy(update={"study": study}).save(folder.record_file)
    add_job(folder, "A", flat({"ref": 20_000}) | {"decaps": {"ref": 30_000}}, "n1", 2)
    (found,) = analyse(folder).tables["anomalies"].query(f"problem == '{TWO_MODES}'").itertuples()
    assert (found.scheme, found.operation, found.by_design) == ("A", "decaps", False)
    assert found.ratio == pytest.approx(1.5, rel=0.02)
    assert "each process keeps to one" in found.detail


@pytest.mark.parametrize(
    ("lower", "higher", "expected"),
    [
        (row("X-128f", 200), row("X-192f", 100), 1),
        (row("LightX", 200), row("FireX", 100), 1),
        (row("X-128s", 200), row("X-192f", 100), 0),
        (row("X-128f", 200, 0.4), row("X-192f", 100, 0.4), 0),
        (row("X-128f", 200, varies=True), row("X-192f", 100, varies=True, mean=200), 0),
        (row("X-128f", 200, operation="noise_eta1"), row("X-192f", 100, operation="noise_eta1"), 0),
    ],
)
def test_levels_are_compared_like_with_like(lower, higher, expected):
    schemes = [
        {"name": r["scheme"], "family": "X", "level": n} for r, n in ((lower, 1), (higher, 3))
    ]
    problems = survey(lower, higher, schemes=schemes)["anomalies"]["problem"]
    assert list(problems).count(LEVELS_INVERTED) == expected


@needs_shared
def test_a_published_table_of_medians_and_means():
    published = pd.read_csv(SHARED / "published" / "kwon2023_cycles.csv")
    tables = survey_tables({"summary": summary_of(published.rename(columns={"flags": "variant"}))})
    far = tables["anomalies"].query(f"problem == '{SKEWED}' and scheme == 'NTRUplus-576'")
    first = far.query("machine == 'ryzen7-4800h' and variant == '-O2'").iloc[0]
    assert (first["operation"], first["ratio"]) == ("keygen", pytest.approx(286443 / 208742))
    assert SLOWER_AT_O3 in set(tables["anomalies"]["problem"])
    assert tables["optimisation"]["ci_low"].isna().all()


def arm(costs, quiet=True):
    return from_groups(np.arange(len(costs)) // 25, costs, costs, len(costs), quiet, Cause.QUIET)


@pytest.mark.parametrize("count", [150, 300, 5000])
def test_one_mode_is_never_taken_for_two(count):
    generator = np.random.default_rng(1)
    for _ in range(100):
        for costs in (
            generator.normal(1000, 100, count),
            generator.lognormal(7, 1, count),
            generator.uniform(500, 1000, count),
            1000 + generator.exponential(500, count),
            generator.choice([26.0, 52.0], count),  # two steps of a coarse clock
        ):
            assert two_modes(arm(costs)) is None


def test_two_modes_by_call_and_by_process():
    generator = np.random.default_rng(1)
    costs = generator.normal(1000, 5, 500) * np.where(np.arange(500) < 150, 1.2, 1)
    modes = two_modes(arm(costs))
    assert modes == (pytest.approx(1000, rel=0.01), pytest.approx(1200, rel=0.01), 0.3, True)
    assert two_modes(arm(generator.permutation(costs))).by_process is False
    assert two_modes(arm(costs, quiet=False)) is None


def test_the_front_keeps_ties_and_ignores_the_broken_and_other_levels(tmp_path):
    given = {
        "small": (900_000, 100, {}),
        "fast": (20_000, 900, {}),
        "as-fast": (20_000, 1000, {}),
        "beaten": (50_000, 1000, {}),
        "broken": (5_000, 50, {"standing": "broken"}),
        "curve": (5_000, 50, {"mathematics": "classical", "level": None}),
        "strong": (990_000, 5000, {"level": 5}),
    }
    folder = surveyed_run(
        tmp_path,
        {name: flat({"ref": cycles}) for name, (cycles, _, _) in given.items()},
        wire={name: (size, size) for name, (_, size, _) in given.items()},
        schemes={name: fields for name, (_, _, fields) in given.items()},
    )
    points = analyse(folder).tables["pareto"].set_index("scheme")
    assert set(points.index[points["on_front"]]) == {"small", "fast", "as-fast", "strong"}
    assert points.loc["fast", "wire_bytes"] == 1800
    assert points.loc["fast", "cost"] == pytest.approx(60_000, rel=0.01)
