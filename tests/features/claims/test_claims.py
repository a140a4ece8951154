"""Claims as people write them, and their verdicts on simulated samples whose truth is known."""

import csv
import math

import pytest

from pqcycles.features import registry
from pqcycles.features.claims.keys import QUANTITIES
from pqcycles.features.claims.report import REPORT as CLAIMS
from pqcycles.features.claims.resolve import claims_beyond, with_claims
from pqcycles.features.claims.tables import noisy_margin, verdict
from pqcycles.features.claims.terminal import TERMINAL, claim_lines
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import plan_study_file
from pqcycles.planning.study import load_study
from pqcycles.report.cells import csv_bytes
from pqcycles.report.terminal import Stored
from pqcycles.results.analyse import analyse
from pqcycles.stats.intervals import Estimate
from pqcycles.util.errors import BadInput, input_from
from pqcycles.util.places import ROOT
from pqcycles.wording.labels import Label, labelled
from support.doubts import analysed_with, every
from support.project import SHARED, needs_shared
from support.reports import made
from support.shipped import CATALOGUE
from support.simulated import METHOD, simulated_run

PAIR = {"variant": "avx2", "baseline": "ref"}
TRUTH = {
    "ML-KEM-512": {
        "ntt": {"refnv": 1040, "ref": 1000, "avx2": 50},
        "decaps": {"refnv": 60_000, "ref": 60_000, "avx2": 10_000},
    },
    "ML-KEM-768": {"decaps": {"refnv": 120_000, "ref": 120_000, "avx2": 30_000}},
}


def stated(run, *claims):
    study = load_study(CATALOGUE, ("s.yaml", {"schemes": "any", "claims": list(claims)}), "s")
    with input_from("s.yaml"):
        return with_claims(run, study.claims, CATALOGUE)


def judged(folder, *claims):
    stated(folder.record(), *claims).save(folder.record_file)
    return analyse(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return simulated_run(tmp_path_factory.mktemp("claims"), TRUTH, jobs=1)


@pytest.mark.parametrize(
    ("written", "limits"),
    [
        *((text, (3, 9)) for text in ("3 to 9", "3-9", "3\u20139\u00d7", "3x - 9X", "3..9")),
        ("Between 3 and 9 times", (3, 9)),
        (["3", "9"], (3, 9)),
        ("5,4 to 7,1", (5.4, 7.1)),
        ("at least 3", (3, None)),
        ("\u2265 3", (3, None)),
        ("<=9", (None, 9)),
    ],
)
def test_a_range_as_people_type_it(folder, written, limits):
    (claim,) = stated(folder.record(), PAIR | {"Speedup": written, "Operation": "DECAPS"}).claims
    assert (claim.low, claim.high, claim.operations) == (*limits, ["decaps"])


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("avx2 is fast", "claim 2 must have keys and values"),
        (PAIR, "give one of"),
        (PAIR | {"speedup": "3"}, "not a range"),
        (PAIR | {"speedup": "9 to 3"}, "must be the smaller"),
        (PAIR | {"speedup": "1 to 1,000"}, "thousands or a fraction"),
        (PAIR | {"within": "10"}, "fraction or a percentage"),
        (PAIR | {"within": "10%", "speedup": "1 to 2"}, "give one of"),
        (PAIR | {"within": "10%", "operations": None}, "has no value"),
        (PAIR | {"within": "10%", "operations": "decap"}, "Did you mean `decaps`"),
        (PAIR | {"within": "10%", "where": {"colour": "red"}}, "unknown column"),
        (PAIR | {"within": "10%", "compilers": "clang"}, "unknown compiler"),
        ({"variant": "avx", "baseline": "ref", "within": "1%"}, "Did you mean `avx2`"),
        ({"variant": "ref", "baseline": "REF", "within": "1%"}, "with itself"),
        ({"variant": "ref", "within": "1%"}, "`baseline` or `baseline_scheme`"),
        (PAIR | {"quantity": "decaps over encaps", "range": "1 to 2"}, "no baseline"),
    ],
)
def test_a_mistake_names_the_file_and_the_claim(folder, claim, message):
    with pytest.raises(BadInput, match=r"^s\.yaml: claims: claim 2") as refusal:
        stated(folder.record(), PAIR | {"within": "5%"}, claim)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("interval", "noisy", "expected"),
    [
        ((3, 9), False, "holds"),
        ((2.99, 3.5), False, "unclear"),
        ((8.5, 9.01), False, "unclear"),
        ((1, 20), False, "unclear"),
        ((2, 2.99), False, "fails"),
        ((9.01, 10), False, "fails"),
        ((math.nan, math.nan), False, "unclear"),
        ((5, 6), True, "holds"),
        ((3.1, 3.2), True, "unclear"),
        ((2.8, 2.9), True, "unclear"),
        ((1, 2), True, "fails"),
    ],
)
def test_the_interval_decides_and_not_the_estimate(folder, interval, noisy, expected):
    (claim,) = stated(folder.record(), PAIR | {"speedup": "3 to 9"}).claims
    assert verdict(claim, Estimate(5, *interval), noisy=noisy)[0] == expected


def test_verdicts_follow_the_truth(folder):
    decaps = PAIR | {"operations": "decaps"}
    across = {"variant": "avx2", "schemes": "ML-KEM-512", "baseline_scheme": "ML-KEM-768"}
    expected = [
        (decaps | {"speedup": "3 to 9"}, "holds", 2),
        (decaps | {"speedup": "5 to 9"}, "fails", 2),  # by one scheme of the two
        (decaps | {"speedup": "5 to 9", "schemes": "mlkem512"}, "holds", 1),
        (decaps | {"speedup": "4 to 9"}, "unclear", 2),  # the truth is on the edge
        (PAIR | {"speedup": "3 to 9"}, "fails", 3),  # by ntt
        ({"variant": "ref", "baseline": "avx2", "speedup": "at most 0.3"}, "holds", 3),
        ({"variant": "ref", "baseline": "refnv", "operations": "ntt", "within": "10%"}, "holds", 1),
        ({"variant": "refnv", "baseline": "ref", "operations": "ntt", "within": "2%"}, "fails", 1),
        (across | {"speedup": "2.9 to 3.1"}, "holds", 1),
        (across | {"baseline": "ref", "speedup": "at most 11"}, "fails", 1),
        (PAIR | {"speedup": "3 to 9", "operations": ["decaps", "keygen"]}, "unclear", 4),
        (decaps | {"speedup": "3 to 9", "schemes": ["ML-KEM-512", "ML-KEM-1024"]}, "unclear", 2),
        ({"variant": "ref", "baseline": "refo0", "speedup": "at least 2"}, "unclear", 0),
        (decaps | {"speedup": "3 to 9", "where": {"verdict": "slower"}}, "unclear", 2),
    ]
    analysis = judged(folder, *(claim for claim, _, _ in expected))
    claims = analysis.tables["claims"]
    assert claims[["verdict", "cases"]].to_numpy().tolist() == [[*row[1:]] for row in expected]
    assert claims["statement"][0] == "avx2 is 3 to 9 times as fast as ref on decaps"
    assert [*claims.loc[0, ["lowest", "highest"]]] == pytest.approx([4, 6], rel=0.01)
    assert claims["reason"][10] == "2 of 4: not measured"
    assert claims_beyond(analysis.run) == [11, 12, 13]
    (section,) = made(CLAIMS.sections, analysis)
    assert "14 claims, 5 hold, 4 fail and 5 are unclear" in section.blocks[0]


def test_the_paper_words_a_claim_with_labels_and_leads_only_with_published_ones(folder):
    published = PAIR | {"operations": "decaps", "within": "10%", "published": "A, on a Xeon"}
    analysis = judged(folder, published | {"schemes": "ML-KEM-512"}, PAIR | {"speedup": "3 to 9"})
    with labelled({"avx2": Label("Vector", "vector"), "decaps": Label("Opening", "opening")}):
        (section,) = made(CLAIMS.sections, analysis)
    assert [row[1] for row in section.blocks[1].rows] == [
        "vector and ref are within 10% on opening for ML-KEM-512 (P1)",
        "vector is 3 to 9 times as fast as ref",
    ]
    assert section.part == "appendix"
    assert made(CLAIMS.sections, judged(folder, published))[0].part == "replication"


def test_after_a_run_only_a_few_of_the_own_claims_that_do_not_hold_are_listed(folder):
    true, false = (PAIR | {"speedup": f"at least {least}"} for least in (2, 50))
    analysis = judged(folder, true, false | {"published": "A"}, *[false] * 5)
    rows = list(csv.DictReader(csv_bytes(analysis.tables["claims"]).decode().splitlines()))
    tally, *listed = TERMINAL(Stored(analysis.run, {"claims": rows}))
    assert tally.text == (
        "The study's claims: 1 holds and 5 fail. Published claims: 1 fails. See tables/claims.md."
    )
    assert [line.text.split()[:2] for line in listed] == [[n, "fails"] for n in "345"]
    assert sum(" as fast as " in line.text for line in claim_lines(rows)) == 7


def test_a_claim_on_another_table(tmp_path):
    costs = {"keygen": 9000, "encaps": 10_000, "decaps": 20_000}
    truth = {"ML-KEM-768": {name: {"ref": cost} for name, cost in costs.items()}}
    analysis = judged(
        simulated_run(tmp_path, truth, jobs=1),
        {"quantity": "decaps over encaps", "range": "1.9 to 2.1"},
        {"quantity": "keygen_plus_decaps_over_encaps", "range": "at most 2.1"},
        {"quantity": "mean_slowdown", "range": "at most 2", "where": {"threads": "8"}},
    )
    assert list(analysis.tables["claims"]["verdict"]) == ["holds", "fails", "unclear"]


def test_every_quantity_is_a_column_with_an_interval():
    for name, quantity in QUANTITIES.items():
        assert {name, quantity.low, quantity.high} <= {*registry.columns()[quantity.table].columns}


def test_a_noisy_timing_is_judged_by_its_own_interval_and_an_upper_bound_not_at_all(tmp_path):
    folder = simulated_run(tmp_path, {"ML-KEM-768": TRUTH["ML-KEM-768"]}, jobs=1)
    judged(folder, PAIR | {"speedup": "3.8 to 4.2"}, PAIR | {"speedup": "at least 100"})
    noisy = analysed_with(folder, noisy=every).tables
    assert set(noisy["claim_cases"]["quality"]) == {"noisy"}
    assert list(noisy["claims"]["verdict"]) == ["holds", "fails"]

    bound = analysed_with(folder, bound=lambda *arm: "avx2" in arm).tables
    assert list(bound["claims"]["verdict"]) == ["unclear", "unclear"]
    assert set(bound["claim_cases"]["reason"]) == {"upper bound"}
    assert bound["claims"]["lowest"].isna().all()


def test_only_threads_and_published_protocols_get_a_margin_for_noise(folder):
    (claim,) = stated(folder.record(), PAIR | {"speedup": "3 to 9"}).claims
    assert noisy_margin(claim, METHOD) == 0
    assert noisy_margin(claim, METHOD.model_copy(update={"protocol": "spins"})) > 0
    assert noisy_margin(claim.model_copy(update={"quantity": "mean_slowdown"}), METHOD) > 0


def shipped(name):
    file = CATALOGUE.study_file(name)
    return plan_study_file(CATALOGUE, file).run


@pytest.mark.parametrize(
    "name", [name for name, file in CATALOGUE.studies.items() if "claims" in read_mapping(file)]
)
def test_a_shipped_study_times_all_that_it_claims(name):
    assert not claims_beyond(shipped(name))


def test_neuwirths_table_meets_the_claims_that_we_give_as_his():
    claims = [claim for claim in shipped("simd").claims if claim.published]
    with (ROOT / "config/published/neuwirth_simd_speedup.csv").open() as file:
        for row in csv.DictReader(file):
            (claim,) = [
                claim
                for claim in claims
                if claim.variant == "avx2"
                and any(name.startswith(row["operation"]) for name in claim.operations)
            ]
            assert claim.low <= float(row["ref_over_avx2"]) <= claim.high


@needs_shared
def test_kwons_table_gives_the_ranges_of_kpqc():
    with (SHARED / "published/kwon2023_cycles.csv").open() as file:
        medians = {
            (row["flags"], row["scheme"], row["machine"], row["operation"]): int(row["median"])
            for row in csv.DictReader(file)
        }
    families = ("SMAUG", "NTRUplus", "HAETAE", "AIMER")
    for claim, family in zip(shipped("kpqc").claims, families, strict=False):
        ratios = [
            median / medians["-O3", *key]
            for (flags, *key), median in medians.items()
            if flags == "-O2" and key[0].startswith(family)
        ]
        assert (claim.low, claim.high) == pytest.approx((min(ratios), max(ratios)), abs=0.01)
