"""The tables and the paper of handshakes, on simulated costs."""

import math

import pytest

from pqcycles.features.tls.cases import Case
from pqcycles.features.tls.report import REPORT
from pqcycles.features.tls.terminal import TERMINAL
from pqcycles.model.runfolder.results import table_rows
from pqcycles.report.document import Bullets, Table
from pqcycles.report.style import styled
from pqcycles.report.terminal import Stored
from pqcycles.results.analyse import analyse
from pqcycles.results.report import tables_and_document, write_tables
from support.doubts import analysed_with, every
from support.legibility import require_legible
from support.reports import made
from support.simulated import add_job, simulated_run

CLASSICAL = Case("X25519", "ECDSA-P-256", "full")
HYBRID = CLASSICAL._replace(group="X25519MLKEM768")
SIGNED = HYBRID._replace(certificate="ML-DSA-65")
RESUMED = HYBRID._replace(mode="resumed")
PURE = CLASSICAL._replace(group="MLKEM768")
# The client's and the server's thousands of cycles in `quick`, and the server's bytes.
HANDSHAKES = {
    CLASSICAL: (600, 200, 1200),
    HYBRID: (720, 260, 2300),
    SIGNED: (700, 800, 14_601),
    CLASSICAL._replace(mode="resumed"): (150, 160, 200),
    RESUMED: (270, 220, 1300),
}
KNOWN = HANDSHAKES | {
    PURE: (620, 170, 2200),
    CLASSICAL._replace(certificate="ML-DSA-65"): (580, 740, 13_500),
}
KEMS = {"X25519": (20, 90, 70), "ML-KEM-768": (40, 50, 60)}
LIBRARIES = {name: {"implementation": name, "is_library": True} for name in ("quick", "slow")}


def in_libraries(operations, thousands):
    pairs = zip(operations, thousands, strict=False)
    return {name: {"quick": 1000 * cost, "slow": 2000 * cost} for name, cost in pairs}


def run_of(path, handshakes, kems=KEMS):
    truth = {own.scheme: in_libraries(("client", "server"), KNOWN[own]) for own in handshakes}
    schemes = {name: {"kind": "function", "family": "TLS"} for name in truth}
    truth |= {name: in_libraries(("keygen", "encaps", "decaps"), own) for name, own in kems.items()}
    run = simulated_run(path, truth, jobs=1, nodes=(), schemes=schemes, builds=LIBRARIES)
    sizes = {case.scheme: size for case, (_, _, size) in KNOWN.items()}
    for scheme, costs in truth.items():
        first = sizes.get(scheme, 0)
        sent = {
            "client": {"sends_bytes": 300, "first_flight_bytes": 240},
            "server": {"sends_bytes": first + 200, "first_flight_bytes": first},
        }
        found = {"found": {"tls": sent}, "takes_turns": True, "repeatable": False} if first else {}
        add_job(run, scheme, costs, "n1", 1, gates=dict.fromkeys(LIBRARIES, found))
    return run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return run_of(tmp_path_factory.mktemp("run"), HANDSHAKES)


@pytest.fixture(scope="module")
def analysis(run):
    return analyse(run)


def row_of(analysis, table, case, side="server", library="quick"):
    rows = analysis.tables[table].set_index(["library", *Case._fields, "side"])
    return rows.sort_index().loc[library, *case, side]


def prose(analysis):
    blocks = (block for section in made(REPORT.sections, analysis) for block in section.blocks)
    each = (block.items if isinstance(block, Bullets) else [block] for block in blocks)
    return " ".join(text for own in each for text in own if isinstance(text, str))


def test_each_side_has_its_cost_bytes_rate_and_rank(analysis):
    row = row_of(analysis, "tls", HYBRID)
    assert row["ci_low"] < 260_000 < row["ci_high"] < 1.02 * row["ci_low"]
    assert (row["sends_bytes"], row["first_flight_bytes"], row["rank"]) == (2500, 2300, 1)
    # A cycle is three quarters of a tick of 0.4 ns.
    assert row["per_second"] == pytest.approx(1e9 / (260_000 * 0.3), rel=0.02)
    other = row_of(analysis, "tls", HYBRID, "client", "slow")
    assert other["cost"] == pytest.approx(1_440_000, rel=0.01)
    assert (other["sends_bytes"], other["rank"]) == (300, 2)
    assert len(analysis.tables["tls"]) == 4 * len(HANDSHAKES)


def test_the_extra_cost_is_divided_between_key_exchange_and_signatures(analysis):
    row = row_of(analysis, "tls_extra", SIGNED)
    assert row["ci_low"] < 4 < row["ci_high"]
    assert row["extra_ci_low"] < 600_000 < row["extra_ci_high"]
    assert row["key_exchange_cost"] == pytest.approx(60_000, rel=0.03)
    assert row["signature_cost"] == pytest.approx(540_000, rel=0.01)
    assert (row["key_exchange_bytes"], row["signature_bytes"]) == (1100, 12_301)
    resumed = row_of(analysis, "tls_extra", RESUMED)
    assert resumed["relative"] == pytest.approx(220 / 160, rel=0.01)


def test_a_sum_has_the_calls_of_that_side_in_that_library(analysis):
    server = row_of(analysis, "tls_sums", HYBRID)
    assert server["share"] == pytest.approx((90 + 50) / 260, rel=0.01)
    assert server["key_exchange_by_parts"] == pytest.approx(50_000, rel=0.01)
    client = row_of(analysis, "tls_sums", SIGNED, "client", "slow")
    assert client["sum_of_parts"] == pytest.approx(2000 * (20 + 70 + 40 + 60), rel=0.01)
    assert client["key_exchange_cost"] == pytest.approx(240_000, rel=0.05)


def test_the_paper_answers_each_question(analysis):
    text = prose(analysis)
    for finding in (
        "X25519MLKEM768, ECDSA-P-256: client 1.20",
        "the signatures are 90% of the server's extra cost and 92% of its extra bytes",
        "For the server, quick has the lowest geometric mean",
        "ML-DSA-65 does not fit: it has 14,601 bytes",
        "The server pays more with ML-DSA-65 in quick and slow.",
        "45% to 54% of the server's real cost",
    ):
        assert finding in text
    files, document = tables_and_document(analysis)
    assert document.sections[0].heading == "What each side pays"
    assert "the cheapest server is quick." in " ".join(document.facts["abstract"])
    assert document.facts["handshakes"] and not document.facts["unseeded"]
    assert "in one process" not in str(document.facts)
    assert "exceeds an initial window" in " ".join(document.facts["abstract"])
    assert "per second" in files["tables/tls.md"].decode()


def test_no_finding_rests_on_an_upper_bound(run):
    bounds = analysed_with(run, bound=every)
    assert "\N{MULTIPLICATION SIGN}" not in prose(bounds)
    blocks = [block for own in made(REPORT.sections, bounds) for block in own.blocks]
    tables = {own.name: own for own in blocks if isinstance(own, Table)}
    assert all("\N{DOUBLE DAGGER}" in row[-1] for row in tables["tls.balance"].rows)

    one = analysed_with(run, bound=lambda scheme, *_: scheme == HYBRID.scheme)
    assert row_of(one, "tls_extra", SIGNED)["upper_bound"]  # whose division uses it


def test_a_run_that_lacks_a_comparison_says_so_and_invents_none(tmp_path):
    alone = analyse(run_of(tmp_path / "alone", [SIGNED], {}))
    assert alone.tables["tls_extra"].empty and alone.tables["tls_sums"].empty
    assert "no estimate for X25519 with ECDSA-P-256" in prose(alone)
    two = analyse(run_of(tmp_path / "two", [CLASSICAL, SIGNED], {}))
    assert math.isnan(row_of(two, "tls_extra", SIGNED)["signature_cost"])
    assert "the signatures are" not in prose(two)


@pytest.mark.parametrize(
    ("handshakes", "answer"),
    [
        (
            [CLASSICAL, CLASSICAL._replace(certificate="ML-DSA-65"), PURE],
            "MLKEM768 with ECDSA-P-256 costs",
        ),
        ([CLASSICAL._replace(mode="resumed"), RESUMED], "as much in a resumed handshake"),
    ],
)
def test_the_abstract_is_about_a_post_quantum_group(tmp_path, handshakes, answer):
    sections = made(REPORT.sections, analyse(run_of(tmp_path, handshakes, {})))
    assert answer in " ".join(text for own in sections for text in own.answer)


def test_the_figure_and_the_terminal_show_every_handshake(run, analysis):
    with styled():
        (plot,) = made(REPORT.figures, analysis)
        assert {own.label for own in HANDSHAKES} <= {t.get_text() for t in require_legible(plot)}
    write_tables(run, analysis)
    (table,) = TERMINAL(Stored(run.record(), {"tls": table_rows(run, "tls")}))
    assert [CLASSICAL.label, "*200k", "400k"] in table.lines[table.lines.index(["server"]) :]
