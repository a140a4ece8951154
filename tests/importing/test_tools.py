"""Each tool's real output, and what its other builds and versions print."""

import json

import pytest

from pqcycles import open_run
from pqcycles.util.errors import BadInput
from support.importing import SAMPLES
from support.project import needs_shared

STATISTICS = ("samples", "q1", "median", "q3", "mean", "ci_low", "ci_high", "p90", "p99")
KEM, DSA = "ML-KEM-768", "ML-DSA-44"
NATIVE = {"median": 64141, "p90": 81474, "p99": 101721}
# file, rows, scheme, operation, unit, and all the statistics that it may give
REAL = [
    ("liboqs/speed_kem_all.txt", 9, KEM, "encaps", "ticks", {"samples": 93729, "mean": 28677}),
    ("liboqs/speed_sig_ml-dsa-44.txt", 3, DSA, "keygen", "ticks", {"samples": 157182, "mean": 51415}),
    ("pq-crystals/kyber_avx2_test_speed768.txt", 20, "S", "encaps", "ticks", {"median": 19318, "mean": 43488}),
    ("pq-crystals/dilithium_avx2_test_speed2.txt", 10, "S", "expand_a", "ticks", {"median": 28852, "mean": 61852}),
    ("mlkem-native/bench_mlkem768_avx2.txt", 3, "S", "keygen", "ticks", NATIVE),
    ("openssl/speed_ml-kem.stdout.txt", 6, KEM, "encaps", "ns", {"mean": 1e9 / 55658.3}),
    ("openssl/speed_ml-kem.stderr.txt", 6, KEM, "encaps", "ns", {"mean": 0.96e9 / 53432}),
    ("openssl/speed_ml-dsa.stdout.txt", 6, DSA, "sign", "ns", {"mean": 1e9 / 2041.8}),
    ("openssl/speed_ml-dsa_mr.stderr.txt", 6, DSA, "sign", "ns", {"mean": 0.92e9 / 1920}),
    ("google-benchmark/ml-dsa-44_single.json", 3, DSA, "sign", "ns", {"mean": 70432.039}),
]  # fmt: skip


def statistics(row):
    return {key: row[key] for key in STATISTICS if key in row}


@needs_shared
@pytest.mark.parametrize(("file", "rows", "scheme", "operation", "unit", "expected"), REAL)
def test_a_real_file_gives_its_numbers_and_no_others(
    imported, file, rows, scheme, operation, unit, expected
):
    run = imported(SAMPLES / file, **({"scheme": "S"} if scheme == "S" else {}))
    row = run.row(scheme=scheme, operation=operation)
    assert (len(run.rows()), row["unit"], row["quality"]) == (rows, unit, "imported")
    assert statistics(row) == pytest.approx(expected)
    assert row["upper_bound"] is False


@needs_shared
def test_every_real_file_imports_and_is_kept_unchanged(imported):
    files = sorted(SAMPLES.glob("*/*"))
    is_nameless = [file.parent.name in ("pq-crystals", "mlkem-native") for file in files]
    names = [file.stem if own else "" for file, own in zip(files, is_nameless, strict=True)]
    run = imported(*files, scheme=names)
    assert len(files) > 20
    assert all(row["results"] > 0 or "mr.stdout" in row["file"] for row in run.rows("imports"))
    kept = {(run.folder.raw / own.file).read_bytes() for own in run.folder.record().imports}
    assert kept == {file.read_bytes() for file in files}
    for table in ("summary", "speedups", "pareto", "optimisation"):
        assert run.analysis.tables[table]["ci_low"].isna().all()
    assert run.analysis.tables["summary"].groupby("machine")["unit"].nunique().max() == 1


@needs_shared
def test_pqm4_gives_means_stack_and_code(imported):
    run = imported(SAMPLES / "pqm4/benchmarks.csv")
    build = {"scheme": "bikel1", "variant": "m4f"}
    row = run.row(**build, operation="decaps")
    assert (statistics(row), row["unit"]) == ({"samples": 10, "mean": 56744036}, "cycles")
    assert len(run.rows()) == 3 * (16 + 122)
    sizes = run.row("sizes", **build)
    assert (sizes["code_bytes"], sizes["stack_bytes"], sizes["static_bytes"]) == (181088, 91372, 73)
    assert run.row("memory", **build, operation="encaps")["stack_bytes"] == 32192
    faster = run.row("speedups", scheme="ml-kem-768", operation="keygen", variant="m4fspeed")
    assert faster["baseline"] == "clean" and faster["speedup"] > 1.3


@needs_shared
def test_supercop_gives_its_samples_for_59_bytes(imported):
    run = imported(*sorted(SAMPLES.glob("supercop/*")))
    row = run.row(operation="sign")
    assert (row["machine"], row["variant"], row["compiler"]) == ("vm", "avx2", "gcc-12.2.0")
    assert (row["unit"], row["samples"], run.row(operation="encaps")["samples"]) == (
        "ticks",
        48,
        96,
    )
    samples = open_run(run.folder.path).samples()
    signing = samples[samples["operation"] == "sign"]["cost"]
    assert list(signing[:2]) == [143758 - 68430, 143758 - 21744]
    assert (row["median"], row["q1"]) == (signing.median(), signing.quantile(0.25))
    assert run.row("sizes", scheme="dilithium2")["signature_bytes"] == 2420
    assert run.row("sizes", scheme="mlkem768")["wire_bytes"] == 1184 + 1088


@needs_shared
def test_google_benchmarks_repetitions_agree_with_its_own_aggregates(imported):
    file = SAMPLES / "google-benchmark/ml-kem_repetitions.json"
    theirs = {
        item["name"]: item["real_time"] for item in json.loads(file.read_text())["benchmarks"]
    }
    rows = imported(file).rows(samples=5)
    assert len(rows) == 6
    for row in rows:
        for name in ("mean", "median"):
            assert row[name] == pytest.approx(theirs[f"{row['scheme']}/{row['operation']}_{name}"])


@needs_shared
def test_openssls_numbered_rows_need_their_names(imported):
    out, error = (SAMPLES / f"openssl/speed_ml-kem_mr.std{n}.txt" for n in ("out", "err"))
    with pytest.raises(BadInput, match=r"its 2 schemes.*--scheme"):
        imported(out, scheme=KEM)
    for run in (imported(out, error), imported(out, scheme=["ML-KEM-512", KEM])):
        assert len(run.rows()) == 6
        assert run.row(scheme=KEM, operation="encaps")["mean"] == pytest.approx(1e9 / 56471.4286)


@needs_shared
def test_a_result_printed_twice_counts_once_and_a_second_run_is_kept_apart(imported):
    assert len(imported(*SAMPLES.glob("openssl/speed_ml-dsa.std*")).rows()) == 6
    run = imported(*sorted(SAMPLES.glob("liboqs/speed_kem*")))
    rows = run.rows(scheme=KEM, operation="encaps")
    assert {row["variant"]: row["mean"] for row in rows} == {"liboqs": 28677, "liboqs#2": 29506}
    assert "liboqs#2" in run.notices
    assert run.row("sizes", variant="liboqs#2")["secret_key_bytes"] == 2400


CRYSTALS = "kyber_encaps: \nmedian: 500 cycles/ticks\naverage: 600 cycles/ticks\n"
LIBOQS = """Target platform:  {}
Operation | Iterations | Total time (s) | Time (us): mean | pop. stdev | {}: mean | pop. stdev
Toy       |            |                |                 |            |          |
encaps    |         70 |          3.000 |           9.000 |      1.000 |     9001 |  5
"""


@pytest.mark.parametrize(
    "text", [CRYSTALS, "  encaps cycles = 500\n", "operation,median\nencaps,500"]
)
def test_a_file_without_a_scheme_names_the_option(imported, tmp_path, text):
    with pytest.raises(BadInput, match=r"does not name its scheme.*--scheme"):
        imported(text, into="out")
    assert not (tmp_path / "out").exists()
    row = imported(text, scheme="Toy", variant="ref", machine="m", unit="cycles").row(median=500)
    assert [row[key] for key in ("scheme", "variant", "machine", "unit")] == [
        "Toy",
        "ref",
        "m",
        "cycles",
    ]


@pytest.mark.parametrize(
    ("platform", "heading", "unit"),
    [
        ("x86_64-Linux", "CPU cycles", "ticks"),
        ("aarch64-Linux - ARM PMU options enabled", "CPU cycles", "cycles"),
        ("aarch64-Linux", "High-prec time (ns)", "ns"),
    ],
)
def test_liboqs_unit_follows_its_counter(imported, platform, heading, unit):
    row = imported(LIBOQS.format(platform, heading)).row()
    assert (row["unit"], row["mean"]) == (unit, 9001)


def test_older_supercop_prints_whole_samples_and_may_time_two_builds(imported):
    lines = []
    for level, samples in (("-O2", "20 10 20 60"), ("-O3", "10 10 10 10")):
        lines += ["implementation crypto_encrypt/toy/ref -", "cpucycles_implementation arm64-pmc"]
        lines += [f"compiler gcc_-fPIC_{level} 8.3.0", f"cycles 59 {samples}", "cycles 0 1 1 1 1"]
    run = imported("".join(f"20191221 pi armeabi 20200101 crypto_encrypt toy {x}\n" for x in lines))
    row = run.row(variant="ref -O2", operation="encrypt", unit="cycles")
    assert (row["samples"], row["median"], row["mean"]) == (3, 20, 30)
    assert run.row("optimisation")["speedup"] == 2


def test_pqm4s_markdown(imported):
    text = (
        "# Speed Evaluation\n| scheme | implementation | key generation [cycles] |\n| --- | --- | --- |\n"
        "| toy (3 executions) | m4f | AVG: 637,570 <br /> MIN: 600,000 <br /> MAX: 700,000 |\n"
    )
    assert statistics(imported(text).row(operation="keygen")) == {"samples": 3, "mean": 637570}


def test_google_benchmarks_names_units_and_failures(imported):
    results = [
        {"name": "BM_Toy_512_encaps/real_time", "real_time": 2.5, "time_unit": "us"},
        {"name": "BM_sign/Other", "real_time": 1, "time_unit": "ms"},
        {"name": "BM_Toy/decaps", "error_occurred": True},
        {"name": "BM_Toy/keygen/threads:4", "real_time": 1, "threads": 4},
    ]
    run = imported(json.dumps({"benchmarks": results}))
    found = {(row["scheme"], row["operation"]): row["mean"] for row in run.rows()}
    assert found == {("Toy_512", "encaps"): 2500, ("Other", "sign"): 1e6}
    assert "results that failed" in run.notices


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "utf-16-le"])
def test_a_log_from_windows_with_colours(imported, encoding):
    text = "PS> .\\test_speed.exe\n" + CRYSTALS.replace("500", "\x1b[32m500\x1b[0m")
    row = imported(text.replace("\n", "\r\n").encode(encoding), scheme="Toy").row()
    assert (row["operation"], row["median"]) == ("encaps", 500)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("Dear diary", "not the output of liboqs"),
        (b"\x7fELF\2\0\0\1", "not a text file"),
        (b"\x1f\x8b\x08", "gunzip"),
        (b"PK\3\4 broken", "not a valid .xlsx"),
        ("  encaps cycles = 0\n", "no clock was read"),
        (CRYSTALS + "encaps cycles = 5", "a file of its own"),
        (CRYSTALS.replace("600 cycles/ticks", "6"), "line 3"),
        (LIBOQS.format("", "CPU cycles")[:-20], "line 4: .* cut short"),
        ('{"benchmarks": [{"name": "a"', "line 1: not valid JSON"),
        ('{"benchmarks": [{"name": "a", "real_time": NaN}]}', "line 1: real_time"),
        ('{"benchmarks": []}', "holds no result"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(imported, content, message):
    with pytest.raises(BadInput, match=message):
        imported(content, scheme="Toy")


def test_tails_come_from_samples_or_from_a_tables_columns(imported):
    line = "20250101 box amd64 20250101 crypto_kem toy/timingleaks enc_cycles - 30 10 20 30 40 1000"
    row = imported(line).row(operation="encaps")
    assert (row["p90"], row["p99"], row["stq2"]) == pytest.approx((616, 961.6, 30))
    row = imported("scheme,operation,median,p99,unit\nA,sign,2,9,us").row(operation="sign")
    assert row["p99"] == 9000 and "p90" not in row
