"""Files in the shapes that people publish. Those in tests/data/imports have made-up numbers."""

import csv
import json
from pathlib import Path

import pytest

from pqcycles.importing.benchmark_names import split_name
from pqcycles.importing.formats.go_testing import without_cpus
from pqcycles.model.names import folded
from pqcycles.model.runfolder.records import ImportRecord
from pqcycles.results.analyse import analyse
from pqcycles.results.report import tables_and_document
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, write_atomically

FILES = Path(__file__).parents[1] / "data" / "imports"
with (FILES / "EXPECTED.tsv").open() as file:
    EXPECTED = list(csv.DictReader(file, delimiter="\t"))
HEAD = "scheme,operation,median\n"
TABLE = HEAD + "S,sign,150\n"


@pytest.mark.parametrize("name", sorted({row["file"] for row in EXPECTED}))
def test_each_shape_gives_the_right_values(imported, name):
    wanted = [row for row in EXPECTED if row["file"] == name]
    words = wanted[0]["options"].replace("--", "").split()
    options = dict(zip(words[::2], words[1::2], strict=True))
    if name == "rate_mean_ops.csv":
        with pytest.raises(BadInput, match="--unit ops/s"):
            imported(FILES / name)
        options["unit"] = "ops/s"
    rows = imported(FILES / name, **options).rows()
    for want in wanted:
        found = [
            (row.get(want["statistic"]), row["unit"])
            for row in rows
            if (folded(row["scheme"]), row["operation"])
            == (folded(want["scheme"]), want["operation"])
        ]
        assert (pytest.approx(float(want["value"]), rel=1e-6), want["unit"]) in found


def test_what_is_absent_stays_absent(imported):
    row = imported(FILES / "aligned_gap.txt").row(scheme="B")
    assert "q1" not in row and row["q3"] == 90
    assert not imported(FILES / "md_struck.md").rows(scheme="Alpha-192", operation="encaps")
    assert imported(FILES / "gbench_arg.json").row(operation="sign")["variant"].endswith("/64")


@pytest.mark.parametrize(
    ("text", "cost", "unit"),
    [
        ("Latency (ms)\n" + TABLE, 150e6, "ns"),
        ("Results are given in µs.\n" + TABLE, 150e3, "ns"),
        (TABLE + "Unit: ticks", 150, "ticks"),
        ("Each test ran for 3 seconds\n" + TABLE, 150, "cycles"),
        ("In millions of cycles\n" + TABLE, 150e6, "cycles"),
        ("Cycles (in thousands)\n" + TABLE.replace("median", "median (cycles)"), 150e3, "cycles"),
        ("Run for 5 ms each\n" + TABLE.replace("median", "median_ns"), 150, "ns"),
        ("scheme,operation,median (ns/op)\nS,sign,150", 150, "ns"),
        ("scheme,sign/s\nS,1000", 1e6, "ns"),
        ("scheme,operation,ops per second\nS,sign,1000", 1e6, "ns"),
        ("scheme,operation,mean\nS,sign,1000 ops/sec", 1e6, "ns"),
        ("scheme,sign,\n,median (us),q3 (us)\nS,150,160", 150e3, "ns"),
        ("scheme\t\toperation\tmedian\nS\t\tsign\t\t150", 150, "cycles"),
        ("|scheme|sign mean|\n|-|-|\n|S|150|\n\n|name|colour|\n|-|-|\n|S|5|", 150, "cycles"),
    ],
)
def test_a_unit_counts_wherever_it_is_stated(imported, text, cost, unit):
    row = imported(text).row()
    assert (row.get("median", row.get("mean")), row["unit"]) == (cost, unit)


DOUBTFUL = {
    "Timeout in seconds: 3\n" + TABLE: "line 1: this mentions `s`.*--unit",
    "Times in ms\n" + TABLE + "Times in ns": "--unit",
    "Times in ms\na\nb\nc\n" + TABLE: "line 1: this mentions `ms`",
    TABLE + "On the board (ns)\nT,sign,9": "line 3: this mentions `ns`",
    TABLE + "Times in us\n" + HEAD + "T,sign,9\nCycles": "--unit",
    "Cycles x1000\n" + TABLE: "may scale the numbers",
    "scheme operation q1 median q3\nS sign 1 150 200\nT sign 80 90": "line 3: .*Write -",
    "scheme  operation  q1    median\nS       sign       1     150\nT       sign        1234567": "Write -",
}


@pytest.mark.parametrize("text", DOUBTFUL)
def test_a_doubtful_file_is_refused_but_opens_with_a_warning_if_it_is_stored(imported, text):
    with pytest.raises(BadInput, match=DOUBTFUL[text]):
        imported(text)
    analysis = stored(imported, text)
    assert "S" in set(analysis.tables["summary"]["scheme"])
    assert analysis.tables["notices"]["text"].str.contains("--unit|Write -").any()


def stored(imported, text, **options):
    """A run that an earlier release imported."""
    folder, content = imported(TABLE).folder, text.encode()
    write_atomically(folder.raw / "imported-0" / "old.txt", content)
    record = ImportRecord(file="imported-0/old.txt", sha256=sha256_bytes(content), options=options)
    run = folder.record().model_copy(update={"imports": [record]})
    run.save(folder.record_file)
    analysis = analyse(folder)
    assert tables_and_document(analysis)[0]["tables/summary.csv"]
    return analysis


def test_several_sets_need_a_name_each_and_a_stored_log_numbers_them(imported):
    log = "encaps cycles = 5\nencaps cycles = 7\n"
    with pytest.raises(BadInput, match="its 2 schemes"):
        imported(log, scheme="A")
    assert imported(log, scheme="A,B").row(scheme="B")["median"] == 7
    assert len(set(stored(imported, log, scheme="A").tables["summary"]["scheme"])) == 2


def test_a_stored_file_that_cannot_be_read_is_left_out(imported):
    analysis = stored(imported, TABLE + "T,sign,many")
    assert analysis.tables["notices"]["text"].str.contains("it is left out").any()


def test_tables_that_repeat_a_result_are_variants_and_trials_are_pooled_only_if_distinct(imported):
    run = imported(f"# -O2\n{TABLE}\n# -O3\n{HEAD}S,sign,100")
    assert run.row("speedups", baseline="-O2", variant="-O3")["speedup"] == 1.5
    spellings = "scheme,operation,trial,ns\nSäbel,sign,1,5\nSÄBEL,Signing,2,7\nSa\u0308bel,sign,3,9"
    assert imported(spellings).row()["samples"] == 3
    with pytest.raises(BadInput, match="only `bytes signed` can tell this row from line 2"):
        imported("scheme,operation,bytes signed,trial,ns\nS,sign,1,1,5\nS,sign,999,1,50")


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("ML-KEM-768 generate + decap", ("ML-KEM-768", "generate + decap", "")),
        ("MLDSA verify (bad signature)", ("MLDSA", "verify (bad signature)", "")),
        ("ML-KEM 768 Key Generation/portable", ("ML-KEM 768", "Key Generation", "/portable")),
        ("Kyber768_indcpa_enc", ("Kyber768", "indcpa_enc", "")),
        ("x_keygen_decap", ("", "x_keygen_decap", "")),
        ("sign/Falcon/bytes:1024", ("Falcon", "sign", "/bytes:1024")),
    ],
)
def test_a_benchmarks_name_is_split(name, names):
    assert split_name(name)[:3] == names


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("Enc/Kyber768-128", "Enc/Kyber768"),
        ("Enc/ML-KEM-768-8", "Enc/ML-KEM-768"),
        ("Sign/ML-DSA-44", None),
    ],
)
def test_gos_number_of_cpus_is_not_part_of_a_name(name, left):
    assert without_cpus([name]) == [left or name]


def test_the_details_of_each_tools_output(imported):
    go = "".join(f"BenchmarkSign/A-2 \t 10\t {ns} ns/op\t 9 B/op\n" for ns in (10, 20, 60))
    assert [imported(go).row()[key] for key in ("median", "mean", "samples")] == [20, 30, 3]
    criterion = (
        "ML-KEM-768/encaps/a long name\n      time:   [999.00 ns 1.0010 µs 1.0020 µs]\n"
        "      change:\n      time:   [-1.0% +0.5% +2.0%] (p = 0.5 > 0.05)\n"
    )
    row = imported(criterion).row()
    assert (row["mean"], row["variant"]) == (1001, "criterion/a long name")
    console = "Benchmark  Time  CPU  Iterations\nA/sign_mean  5.0 us  4.0 us  3\nA/sign_stddev  1.0 us  1.0 us  3"
    assert imported(console).row()["mean"] == 5000
    wolfssl = "ML-DSA    65     sign  SW     900 ops took 1.001 sec, avg 1.112 ms, 800.000 ops/sec"
    assert imported(wolfssl).row(scheme="ML-DSA-65")["mean"] == 1.25e6
    commits = [{"benches": [{"name": "A sign", "value": v, "unit": "ops/sec"}]} for v in (1, 500)]
    history = "window.BENCHMARK_DATA = " + json.dumps({"entries": {"board": commits}})
    with pytest.raises(BadInput, match="--values"):
        imported(history)
    assert imported(history, values="mean").row(machine="board")["mean"] == 2e6
