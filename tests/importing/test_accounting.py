"""Every line is used or listed, repeats are kept apart, and the user says what we cannot know."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pqcycles.cli.importing import options_of_each
from pqcycles.importing import originals
from pqcycles.importing.collect import collect
from pqcycles.importing.originals import Original, read
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput

DATA = Path(__file__).parents[1] / "data"
GBENCH = "Benchmark  Time  CPU  Iterations\nS/sign  {0} us  {0} us  10\n"
TABLE = "scheme,operation,median_us\nS,sign,{}\n"


def collected(*texts, **options):
    lists = {key: [own] if isinstance(own, str) else own for key, own in options.items()}
    files = [DATA / "imports" / text for text in texts if "\n" not in text]
    contents = [file.read_bytes() for file in files] or [text.encode() for text in texts]
    each = options_of_each(len(texts), lists)
    return collect(read([Original("f", *own) for own in zip(contents, each, strict=True)]))


def costs(*texts, **options):
    return [
        (e.scheme, e.operation, e.values.get("median", e.values.get("mean")))
        for e in collected(*texts, **options).entries
    ]


def gbench_json(time):
    result = {"name": "S/sign", "real_time": time, "time_unit": "us"}
    return json.dumps({"benchmarks": [result]}, indent=1) + "\n"


@pytest.mark.parametrize(
    ("text", "used", "left_out"),
    [
        ("next_table.md", 2, [11, 12]),
        ("gbench_two_runs.txt", 4, [7, 15]),
        ("dropped_rows.txt", 3, []),
        (
            "ML-DSA 44 sign 9 ops took 1.0 sec, avg 1.0 ms, 9.0 ops/sec\n"
            "ECC SECP256R1 key gen 9 ops took 1.0 sec, avg 1.0 ms, 9.0 ops/sec\n",
            1,
            [2],
        ),
        ("BenchmarkSign/S 10 5 ns/op\nBenchmarkOpen/S 10 7 cycles/op\nok x 1.2s\n", 1, [2]),
        (
            "Did 5 S sign operations in 9us (1 ops/sec)\nDid 5 AES operations in 9us (1): 5 MB/s",
            1,
            [2],
        ),
        (
            "|scheme|op|median|\n|-|-|-|\n|S|sign|1|\n# Sizes\n|K|a 512|768|\n|-|-|-|\n|pk|b|9|\n",
            1,
            [5, 7],
        ),
        (TABLE.format(1) + "Sizes\nKyber,512,768\npk,800,1184\n", 1, [4, 5]),
        (TABLE.format(1) + "Keygen took 1.5 s\nVerify took 12 milliseconds\n", 1, [3, 4]),
        ("BenchmarkS/Sign 1 5 ns/op\nBenchmarkS/Sign-4 1 5 ns/op\n", 1, [2]),
        (TABLE.format(1) + "Total,,9\nOn the board it takes 40 ms.\n", 1, [3, 4]),
        (gbench_json(1).replace("[", '[{"name": "S/verify", "skipped": true},'), 1, [2]),
    ],
)
def test_each_line_with_a_measurement_is_used_or_listed(text, used, left_out):
    result = collected(text)
    [(_, rows)] = result.files
    assert (rows.used, rows.left_out) == (used, [f"line {number}" for number in left_out])
    told = " ".join(text for level, text in result.notices if level == "warning")
    assert not left_out or f"line {left_out[0]}" in told


@pytest.mark.parametrize(
    "form",
    [
        GBENCH.format,
        gbench_json,
        TABLE.format,
        "scheme,operation,trial,us\nS,sign,1,{0}\nS,sign,2,{0}\n".format,
        "goos: linux\nBenchmarkSign/S-{0} 10 {0}000 ns/op\nPASS\n".format,
        "On another machine:\nBenchmarkSign/S 10 {}000 ns/op\n".format,
        "S/sign  time: [1 us {} us 9999 us]\n".format,
        "Did 1 S sign operations in {}us (1 ops/sec)\n".format,
        "S 123 sign 9 ops took 1.0 sec, avg 1.0 ms, {:.9f} ops/sec\n".format,
    ],
)
def test_a_second_run_is_a_second_result_in_one_file_or_two(form):
    is_rate = "ops took" in form(1)
    first, second = (form(1e6 / cost if is_rate else cost) for cost in (200, 1800))
    for files in ([first + second], [first, second]):
        entries = collected(*files).entries
        assert [e.values.get("median", e.values.get("mean")) for e in entries] == pytest.approx(
            [2e5, 1.8e6]
        )
        assert entries[1].variant == f"{entries[0].variant}#2"


def test_rows_of_google_benchmark_are_samples_only_with_their_aggregates():
    rows = GBENCH.format(200) + "S/sign  1800 us  1800 us  10\n"
    assert costs(rows) == [("S", "sign", 2e5), ("S", "sign", 1.8e6)]
    assert costs(rows + "S/sign_mean  1000 us  1000 us  2\n") == [("S", "sign", 1e6)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("unit_overridden.md", {"unit": "cycles"}),
        (TABLE.format(1), {"unit": "ms"}),
        ("scheme,operation,median,unit\nS,sign,1,ns\n", {"unit": "cycles"}),
        (GBENCH.format(1), {"unit": "cycles"}),
        (TABLE.format(1), {"values": "mean"}),
        (TABLE.format(1), {"scheme": "T"}),
        (TABLE.format(1), {"operation": "verify"}),
        (TABLE.format(1), {"columns": "mean=median_us"}),
        ("scheme,machine,sign median\nS,pi,1\n", {"machine": "laptop"}),
        ("native_two_sets.txt", {"scheme": "Other"}),
        ("native_two_sets.txt", {"scheme": "ML-KEM-768,ML-KEM-512"}),
    ],
)
def test_an_option_that_contradicts_the_file_is_an_error(text, options):
    assert collected(text).entries
    with pytest.raises(BadInput, match="contradicts"):
        collected(text, **options)


def test_an_option_may_agree_with_a_file_or_be_meant_for_another():
    assert costs(TABLE.format(1), scheme="s", unit="us", values="median") == [("S", "sign", 1000)]
    both = TABLE.format(1), "operation,median\nverify,5\n"
    for scheme in ("T", ["", "T"]):
        assert costs(*both, scheme=scheme) == [("S", "sign", 1000), ("T", "verify", 5)]


@pytest.mark.parametrize(
    ("name", "shown", "blanks", "result"),
    [
        ("transposed.md", "`ML-DSA-44`", {"STATISTIC": "mean"}, ("ML-DSA-65", "sign", 4e5)),
        (
            "first_heading.md",
            "`Parameters`",
            {"STATISTIC": "mean", "HEADING": "Parameters"},
            ("ML-KEM-512", "keygen", 1.5e6),
        ),
        ("bench_names.txt", "`kem-Gamma768-keygen/mylib`", {}, ("kem-Gamma768", "keygen", 21100)),
        ("glued_names.txt", "`Keygen512`", {"NAME,NAME": "A,B"}, ("B", "encaps", 33000)),
    ],
)
def test_a_refusal_shows_what_was_found_and_the_command_to_complete(name, shown, blanks, result):
    with pytest.raises(BadInput, match=shown) as refusal:
        collected(name)
    command = str(refusal.value).splitlines()[-1].replace("--transpose", "--transpose yes")
    for blank, text in blanks.items():
        command = command.replace(blank, text)
    words = shlex.split(command)
    assert words[:3] == ["pqcycles", "import", "f"]
    options = {key[2:]: own for key, own in zip(words[3::2], words[4::2], strict=True)}
    assert result in costs(name, **options)


def test_columns_are_mapped_joined_and_ignored():
    text = "Params;Level;repeat;What;Median latency, total (ms);Median\nK;512;1;keygen;1;7\nK;512;2;keygen;3;7\n"
    columns = (
        "scheme=Params,scheme=level,median=Median latency, total (ms),trial=repeat,operation=#4"
    )
    assert costs(text, columns=columns) == [("K 512", "keygen", 2e6)]
    with pytest.raises(BadInput, match=r"`none`, which is not among its headings.*`Params`"):
        collected(text, columns=f"{columns},variant=None")
    with pytest.raises(BadInput, match="MEANING=HEADING"):
        collected(text, columns="colour=Params")


def test_a_mapped_column_keeps_its_scale_and_a_stack_belongs_to_its_operation():
    for heading, cost in (("Mean (x1000 cycles)", 2e4), ("mean (million cycles)", 2e7)):
        table = f"scheme,operation,{heading}\nS,sign,20\n"
        assert costs(table, columns=f"mean={heading}") == [("S", "sign", cost)]
    table = "scheme,operation,median,stack_bytes\nS,sign,10,500\nS,verify,5,300\n"
    memory = [e for e in collected(table).entries if e.subject == "memory"]
    assert [(e.operation, e.values["stack_bytes"]) for e in memory] == [
        ("sign", 500),
        ("verify", 300),
    ]


def test_a_transposed_table_keeps_its_units_and_lines():
    text = "Time,A (ms),B (us),Gain,Note\nsign median,2,3,9x,good\n\nKey size,5,6,1x,large\n"
    result = collected(text, transpose="yes", columns="ignore=Gain")
    assert [(e.scheme, e.values["median"]) for e in result.entries] == [("A", 2e6), ("B", 3e3)]
    assert result.files[0][1].left_out == ["line 4"]
    variants = collected(
        text, transpose="yes", columns="ignore=Gain,variant=#1", scheme="S"
    ).entries
    assert [(e.scheme, e.variant) for e in variants] == [("S", "A"), ("S", "B")]


def test_names_split_a_tables_column_and_those_not_understood_are_listed():
    table = "benchmark,mean\nML-KEM-768-key-gen,5 ± 1 us\nML-KEM-768-my_ntt,2 us ± 1 us\n"
    assert costs(table, names="{scheme}-{operation}") == [
        ("ML-KEM-768", "keygen", 5000),
        ("ML-KEM-768", "my_ntt", 2000),
    ]
    log = "BenchmarkSign/S 1 5 ns/op\nBenchmarkParse/S 1 7 ns/op\n"
    assert costs(log) == [("S", "sign", 5)] and collected(log).files[0][1].left_out == ["line 2"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("prose_as_table.md", {}, "it has no table"),
        ("It has keygen, sign, verify, and more\nthan 3, 4, or 5 sets\n", {}, "it has no table"),
        ("scheme,sign median\n512,1\n768,2\n", {}, r"its 2 schemes \(512 and 768\)"),
        ("x,A,B\n-,ms,ms\nsign,1,2\n", {"transpose": "yes"}, "line 2: this row has no scheme"),
        (
            "scheme,op,cpu,run,us\nS,sign,x86,1,2\nS,sign,arm,2,18\n",
            {},
            "`cpu` may tell these trials",
        ),
        ("scheme,keygen (ms),sign\nS,1.5,2.5\n", {"values": "mean"}, "Give --unit for the rest"),
        ("scheme,op,kops/s\nS,sign,2\n", {"columns": "mean=kops/s"}, "unit of `kops/s` is unknown"),
        ("encaps cycles = 5\n", {"scheme": "A,B"}, "one scheme, and --scheme names 2"),
        (GBENCH.format(1), {"names": "{scheme}+{operation}"}, "fits no benchmark.*`S/sign`"),
        (GBENCH.format(1), {"names": "{scheme}"}, "Use {operation} once"),
    ],
)
def test_nothing_is_invented(text, options, message):
    with pytest.raises(BadInput, match=message):
        collected(text, **options)


def test_a_stored_run_never_meets_the_readers_again(imported, monkeypatch):
    run = imported(GBENCH.format(200))
    monkeypatch.setattr(originals, "read_content", pytest.fail)
    assert analyse(run.folder).tables["summary"].equals(run.analysis.tables["summary"])
    rows = run.folder.raw / run.folder.record().imports[0].rows
    rows.write_text(rows.read_text().replace("200000", "100000"))
    with pytest.raises(BadInput, match="has changed since it was imported"):
        analyse(run.folder)


def test_a_released_run_has_the_same_values_before_and_after_its_rows_are_stored(
    imported, tmp_path
):
    folder = RunFolder(shutil.copytree(DATA / "format-1-imported", tmp_path / "old"))
    columns = ["machine", "scheme", "operation", "variant", "unit", "median", "mean"]
    released = pd.read_csv(DATA / "format-1-imported.summary.csv")[columns]
    before = analyse(folder).tables["summary"]
    after = imported("scheme,public_key_bytes\nS,5\n", into="old").analysis.tables["summary"]
    for summary in (before, after):
        pd.testing.assert_frame_equal(summary[columns], released, check_dtype=False)
    assert all(record.rows for record in folder.record().imports)


@pytest.mark.slow
def test_a_dry_run_shows_what_would_be_read_and_writes_nothing(project):
    before = set(project.path.iterdir())
    printed = project.call("import", DATA / "imports" / "next_table.md", "--dry-run")
    words = " ".join(printed.split())
    assert "Alpha-1 unnamed median ns keygen 52,000" in words and "line 11 to 12" in words
    assert "2 lines used, 2 left out" in words and set(project.path.iterdir()) == before
