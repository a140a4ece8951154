"""balance.csv and handshakes.csv, from summaries whose right answers are known."""

import math

import numpy as np
import pandas as pd
import pytest

from pqcycles.features.handshakes.tables import balance_tables
from pqcycles.report.cells import csv_bytes
from support.project import SHARED, needs_shared
from support.surveyed import summary_of

RATIO = "keygen_plus_decaps_over_encaps"
OPERATIONS = ("keygen", "encaps", "decaps")


def build(scheme, costs, reach=0.01, **fields):
    """At 2 GHz."""
    common = {"machine": "m", "variant": "ref", "compiler": "gcc", "unit": "cycles"}
    return [
        common
        | {"scheme": scheme, "operation": name, "median": cost, "mean": cost, "quality": "ok"}
        | {"ci_low": cost * (1 - reach), "ci_high": cost * (1 + reach), "median_ns": cost / 2}
        | fields
        for name, cost in zip(OPERATIONS, costs, strict=True)
        if cost is not None
    ]


def tables(*builds, sizes=None, schemes=()):
    given = {"summary": summary_of([row for rows in builds for row in rows])}
    if sizes:
        columns = ["scheme", "public_key_bytes", "ciphertext_bytes"]
        given["sizes"] = pd.DataFrame(sizes, columns=columns)
    return balance_tables(given, schemes)


def handshake(found, scheme, protocol="TLS 1.3", hybrid=""):
    (row,) = [
        row
        for row in found["handshakes"].to_dict("records")
        if (row["scheme"], row["protocol"], row["hybrid_with"]) == (scheme, protocol, hybrid)
    ]
    return row


def sides(row, quantity):
    return row[f"client_{quantity}"], row[f"server_{quantity}"]


def test_the_ratios_and_their_intervals():
    (row,) = tables(build("K", (300, 200, 100)))["balance"].to_dict("records")
    assert (row[RATIO], row["decaps_over_encaps"]) == (2, 0.5)
    assert row[f"{RATIO}_ci_low"] == pytest.approx(396 / 202)
    assert row["decaps_over_encaps_ci_high"] == pytest.approx(101 / 198)


@pytest.mark.parametrize("signs", [(1, 1, 1), (1, -1, 1), None], ids=str)
def test_the_interval_holds_the_truth_however_the_errors_go_together(signs):
    generator = np.random.default_rng(3)
    errors = generator.normal(0, 0.01, (400, 3))
    errors = errors[:, :1] * signs if signs else errors
    runs = [build(f"K{n}", (300, 200, 100) * (1 + e), 0.0196) for n, e in enumerate(errors)]
    rows = tables(*runs)["balance"]
    held = (rows[f"{RATIO}_ci_low"] <= 2) & (rows[f"{RATIO}_ci_high"] >= 2)
    assert held.mean() > 0.93


def test_a_noisy_part_widens_the_interval_and_one_without_any_leaves_none():
    rows = build("Noisy", (300, 200, 100)) + build("Bare", (300, 200, 100))
    rows[1] |= {"quality": "noisy"}
    rows[3] |= {"ci_low": math.nan, "ci_high": math.nan}
    noisy, bare = tables(rows)["balance"].to_dict("records")
    assert noisy["quality"] == "noisy" and noisy[f"{RATIO}_ci_high"] > 2.5
    assert math.isnan(bare[f"{RATIO}_ci_low"]) and bare["decaps_over_encaps_ci_low"] < 0.5


def test_the_protocols_reverse_the_roles():
    found = tables(build("K", (3000, 2000, 1000)), sizes=[("K", 1184, 1088)])
    new, old = handshake(found, "K"), handshake(found, "K", "hybrid TLS 1.2")
    right = {"cost": (4000, 2000), "sends_bytes": (1184, 1088), "per_second": (5e5, 1e6)}
    for quantity, values in right.items():
        assert sides(new, quantity) == values == sides(old, quantity)[::-1]


def test_the_side_that_made_the_key_does_not_import_it_and_the_other_side_does():
    library = build("K", (3000, 2000, 9000), variant="library")
    _, *loaded = build("K", (1, 500, 1000), variant="library")
    library += [row | {"operation": f"{row['operation']}_loaded"} for row in loaded]
    found = tables(build("K", (3000, 2000, 4000)), library)
    rows = found["handshakes"].set_index(["variant", "protocol"])
    assert sides(rows.loc["library", "TLS 1.3"], "cost") == (4000, 2000)
    assert sides(rows.loc["library", "hybrid TLS 1.2"], "cost") == (2000, 4000)
    assert sides(rows.loc["ref", "TLS 1.3"], "cost") == (7000, 2000)
    assert set(rows[rows["fastest"]].index.get_level_values("variant")) == {"library"}
    assert found["balance"][
        ["decaps_operation", RATIO, "decaps_over_encaps"]
    ].to_numpy().tolist() == [
        ["decaps", 3.5, 2],
        ["decaps_loaded", 2, 0.5],
    ]


def test_a_hybrid_adds_x25519_of_the_same_machine_only():
    found = tables(
        build("K", (3000, 2000, 1000)),
        build("x25519", (500, 2000, 1500), variant="prebuilt"),
        build("P-256", (1, 1, 1)),
        build("X-Wing", (1, 1, 1)),
        build("Elsewhere", (1, 1, 1), machine="other"),
        build("Ticks", (1, 1, 1), unit="ticks"),
        sizes=[("K", 1184, 1088), ("x25519", 32, 32)],
        schemes=[
            {"name": "P-256", "mathematics": "classical"},
            {"name": "X-Wing", "mathematics": "hybrid"},
        ],
    )
    assert set(found["handshakes"].query("hybrid_with != ''")["scheme"]) == {"K"}
    row = handshake(found, "K", hybrid="x25519")
    assert sides(row, "cost") == (6000, 4000) and row["note"] == "sum of measured parts"
    assert sides(row, "sends_bytes") == (1216, 1120)  # the shares of X25519MLKEM768
    assert row["server_per_second"] == 5e5 and row["server_ci_high"] == pytest.approx(4040)


def test_only_what_a_specification_defines_has_a_group():
    sizes = {"ML-KEM-768": (1184, 1088), "ML-KEM-1024": (1568, 1568), "K": (1, 1)}
    curves = {"X25519": (32, 32), "P-256": (65, 65), "P-384": (97, 97)}
    found = tables(
        *(build(name, (3, 2, 1)) for name in sizes | curves),
        sizes=[(name, *own) for name, own in (sizes | curves).items()],
        schemes=[{"name": name, "mathematics": "classical"} for name in curves],
    )["handshakes"]
    old, new = (
        found[found["protocol_status"] == status] for status in ("expired draft", "standard")
    )
    assert set(old["protocol"]) == {"hybrid TLS 1.2"} and set(old["group"]) == {""}
    assert new[["scheme", "hybrid_with", "group"]].to_numpy().tolist() == [
        ["ML-KEM-768", "", "MLKEM768"],
        ["ML-KEM-768", "X25519", "X25519MLKEM768"],
        ["ML-KEM-768", "P-256", "SecP256r1MLKEM768"],
        ["ML-KEM-1024", "", "MLKEM1024"],
        ["ML-KEM-1024", "X25519", ""],
        ["ML-KEM-1024", "P-384", "SecP384r1MLKEM1024"],
        ["K", "", ""],
        ["K", "X25519", ""],
        ["X25519", "", "X25519"],
        ["P-256", "", "secp256r1"],
        ["P-384", "", "secp384r1"],
    ]
    shares = new.query("defined_by == 'RFC 10024'")[["client_sends_bytes", "server_sends_bytes"]]
    assert shares.to_numpy().tolist() == [[1216, 1120], [1249, 1153], [1665, 1665]]  # as specified


def test_another_implementation_of_a_kem_has_its_groups():
    schemes = [{"name": "Mine", "same_as": "ML-KEM-768"}]
    found = tables(build("Mine", (3, 2, 1)), build("X25519", (3, 2, 1)), schemes=schemes)
    assert handshake(found, "Mine", hybrid="X25519")["group"] == "X25519MLKEM768"


def test_a_hybrid_takes_its_own_library_s_partner_or_else_the_fastest():
    found = tables(
        *(build("K", (300, 200, 100), variant=name) for name in ("slow", "avx2")),
        build("X25519", (30, 60, 30), variant="slow"),
        build("X25519", (1, 2, 1), variant="slow", compiler="clang"),
        build("X25519", (10, 20, 10), variant="fast"),
    )["handshakes"].query("hybrid_with != '' and protocol == 'TLS 1.3'")
    assert found[["variant", "hybrid_variant", "server_cost"]].to_numpy().tolist() == [
        ["slow", "slow", 260],
        ["avx2", "fast", 220],
    ]


def test_cost_and_rate_follow_the_mean_where_the_cost_varies_by_design():
    rows = build("K", (1000, 1000, 1000))
    rows[0] |= {"varies": True, "mean": 3000}
    row = handshake(tables(rows), "K")
    assert (row["client_cost"], row["client_per_second"], row["varies"]) == (4000, 5e5, True)
    assert row["statistic"] == "mixed"


def test_each_build_gets_what_its_data_supports():
    means = [{"scheme": "Means", "operation": name, "mean": 50.0} for name in OPERATIONS]
    mixed = [row | {"scheme": "Mixed"} for row in means[1:]]
    mixed.append({"scheme": "Mixed", "operation": "keygen", "median": 9})
    found = tables(
        [row | {"unit": "ns"} for row in means],
        mixed,
        build("NoKeygen", (None, 200, 100)),
        build("Zero", (1, 0, 1)),
        build("NoKeygen", (1, 1, 1), variant="control"),
    )
    lines = csv_bytes(found["balance"].iloc[:, [1, 4, 5, 6]]).decode().splitlines()
    assert lines[1:] == ["Means,2,1,", "NoKeygen,,0.5,"]
    row = handshake(found, "Means")
    assert (row["statistic"], sides(row, "per_second")) == ("mean", (1e7, 2e7))
    assert len(found["handshakes"]) == 2 and math.isnan(row["client_sends_bytes"])


def test_signatures_have_no_balance():
    assert tables([{"scheme": "S", "operation": "sign", "median": 5}]) == {}


@needs_shared
def test_published_medians_give_the_published_balance():
    summary = pd.read_csv(SHARED / "published/zakrajsek2020_cycles.csv").assign(unit="cycles")
    sizes = pd.read_csv(SHARED / "published/zakrajsek2020_sizes.csv")
    found = balance_tables({"summary": summary_of(summary), "sizes": sizes})
    ours = found["balance"].query("machine == 'pi4'").set_index("scheme")
    assert len(ours) == 14 and ours.loc["kyber512", RATIO] == (133_962 + 219_436) / 180_000
    # Drucker and Gueron's figures for the same code, from other machines.
    theirs = pd.read_csv(SHARED / "published/drucker2019_balance.csv", index_col=[0, 1])
    for key in [("cortex-a57", "kyber512"), ("i7-7800x", "sikep503")]:
        assert list(ours.loc[key[1], theirs.columns]) == pytest.approx(theirs.loc[key], rel=0.04)
    rows = found["handshakes"].query("scheme == 'kyber512' and protocol == 'TLS 1.3'")
    assert set(rows["client_sends_bytes"]) == {800} and rows["client_per_second"].isna().all()
