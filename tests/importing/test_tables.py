"""Plain tables, as people save them."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcycles.importing.collect import collect
from pqcycles.importing.entries import MAX_ENTRIES
from pqcycles.importing.originals import Original, read
from pqcycles.importing.tables.numerals import Numerals
from pqcycles.report.cells import csv_bytes
from pqcycles.util.errors import BadInput
from support.importing import PUBLISHED
from support.project import needs_shared

CLEAN = "scheme,operation,median\nSäbel,keygen,33900\nSäbel,encaps,1250700\n"
EXPECTED = [("Säbel", "keygen", 33900), ("Säbel", "encaps", 1250700)]


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Only a cover sheet"])
    sheet = book.create_sheet("Results")
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def entries(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return collect(read([Original("t.csv", content, options)])).entries


SAVED = {
    "clean": CLEAN,
    "cp1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac, with a mark": CLEAN.replace("\n", "\r").encode("utf-8-sig"),
    "title and gaps": 'Results, 2025\n"By us, at last",,\n\n' + CLEAN.replace("\nS", "\n,,\nS") + "Source: us\n",
    "sep": "sep=;\nAlgorithm;Operation;Median (cycles)\nSäbel;Key generation;33.900\nSäbel;Enc;1.250.700",
    "quoted groups": 'scheme, operation, median\nSäbel, keygen, "33,900"\nSäbel, encaps, "1,250,700"',
    "other groups": "scheme,operation,median\nSäbel,keygen,33\u202f900\nSäbel,encaps,1'250'700",
    "thousands": "Scheme;OP;median [kcycles]\nSäbel;keypair;33,9\nSäbel;encaps;1.250,7",
    "merged": "scheme,operation,median,note\nSäbel,keygen,33900\n,encaps,1.2507E+06,x\nTotal,,1284600",
    "markdown": "| scheme | operation | median |\n|--|--|--:|\n| **Säbel** | keygen | 33,900 |\n"
    "| Säbel | encaps | 1,250,700 |",
    "aligned": "scheme  operation   median\nSäbel   keygen       33900\nSäbel   encaps   1 250 700",
    "wide": "scheme,keygen median,encaps median\nSäbel,33900,1250700",
    "repeated": CLEAN + CLEAN,
    "workbook": workbook(
        ["Table 1"], [], [None, "Scheme", "Operation", "Median"],
        [None, "Säbel", "keygen", 33900], [None, None, "encaps", "1,250,700"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("form", SAVED)
def test_however_it_is_saved_a_table_gives_the_same(form):
    found = entries(SAVED[form])
    assert [(e.scheme, e.operation, e.values["median"]) for e in found] == EXPECTED
    assert {entry.unit for entry in found} == {"cycles"}


@given(
    st.lists(st.integers(1, 10**12), min_size=1, max_size=4),
    st.sampled_from([",", ".", " ", "'", ""]),
    st.sampled_from(",;\t"),
)
def test_a_count_with_grouped_digits_is_right_or_refused(counts, mark, delimiter):
    lines = [f'S{n}{delimiter}keygen{delimiter}"{count:_}"' for n, count in enumerate(counts)]
    text = "\n".join([delimiter.join(["scheme", "operation", "median"]), *lines]).replace("_", mark)
    try:
        assert [entry.values["median"] for entry in entries(text)] == counts
    except BadInput as error:
        assert "--decimal" in str(error) and mark in ",." and max(counts) < 10**6


def test_other_cells_or_the_option_settle_a_mark():
    table = "scheme\toperation\tmedian\nS\tkeygen\t33.900\n"
    with pytest.raises(BadInput, match=r"line 2, `median`: `33.900` could be 33.9 or 33900"):
        entries(table)
    assert entries(table, decimal=",")[0].values == {"median": 33900}
    assert entries(table + "S\tntt\t1.5")[0].values == {"median": 33.9}
    assert entries(table, unit="us")[0].values == {"median": 33900}
    assert Numerals([], ",").read("12,34,567", "", counts=True) == 1234567


@pytest.mark.parametrize(
    "text",
    [
        "scheme,operation,mean,unit\nS,sign,1.5,µs",
        "scheme,operation,mean_us\nS,sign,1.5",
        "scheme,operation,Average time (ms)\nS,sign,0.0015",
        "scheme,operation,mean\nS,sign,1.5 us",
    ],
)
def test_times_become_nanoseconds_and_a_mean_stays_a_mean(text):
    (entry,) = entries(text)
    assert (entry.unit, entry.values) == ("ns", {"mean": 1500})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("33900", "33,900"), "line 2: this row has more cells"),
        (CLEAN.replace("median", "median,").replace("33900", "33,900"), "more cells"),
        (CLEAN.replace("33900", "-5"), "line 2, `median`: `-5` is not a number"),
        (CLEAN.replace("33900", "33900\u00b9"), "is not a number"),
        (CLEAN.replace("33900", "1e99"), "is not a number"),
        (
            "scheme,level,sign median\nS,1,5\nS,3,9",
            "line 3: only `level` can tell this row from line 2",
        ),
        (CLEAN.replace("median", "cycles"), "--values median"),
        ("scheme,keygen,encaps\nS,3.5,3.1", "--values median"),
        ("scheme,operation,median,Median\nS,sign,1,2", "both give the median"),
        ("scheme,operation,median,unit\nS,sign,1,joules", "unknown unit `joules`"),
        ("scheme,median\nS,5", "no `operation`"),
        (CLEAN.replace("Säbel", "S" * 201), "limit of 200"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        entries(text)


def test_names_that_a_spreadsheet_would_run_are_quoted_and_flags_are_not(imported):
    run = imported("scheme,operation,flags,median\n-1+cmd|x!A0,sign,-O2,5")
    assert b",'-1+cmd|x!A0,sign,-O2," in csv_bytes(run.analysis.tables["summary"])


def test_too_many_rows_or_schemes_are_refused(imported):
    with pytest.raises(BadInput, match="limit of 1,000 schemes"):
        imported("scheme,operation,median\n" + "".join(f"S{n},sign,5\n" for n in range(1001)))
    with pytest.raises(BadInput, match="more than the limit"):
        entries("scheme,operation,median\n" + "S,sign,5\n" * 3 * MAX_ENTRIES)


def test_defaults_and_omissions_are_reported(imported):
    run = imported("scheme,operation,median,colour\nS,sign,5,red\nS,verify,n/a,7\nS,keygen,0,")
    row = run.row()
    assert (row["scheme"], row["variant"], row["unit"]) == ("S", "unnamed", "cycles")
    for told in ("taken as cycles", "no variant", "`colour`", "line 3 to 4", "of 0"):
        assert told in run.notices


def test_speedups_are_only_of_like_with_like(imported):
    run = imported(
        "scheme,operation,variant,unit,median,mean\nS,sign,a,cycles,100,300\nS,sign,b,cycles,50,100\n"
        "S,sign,c,ns,7,\nS,sign,d,ns,,8\nT,sign,a,cycles,,5"
    )
    speedup = run.row("speedups")
    assert (speedup["baseline"], speedup["variant"], speedup["speedup"]) == ("a", "b", 3)
    assert speedup["verdict"] == "unclear" and not speedup.keys() & {"ci_low", "p_value"}
    assert len({row["machine"] for row in run.rows()}) == 3
    assert "are of means" in run.notices and "cannot be compared" in run.notices


@needs_shared
def test_the_published_anomalies_are_found(imported):
    pis = imported(PUBLISHED / "zakrajsek2020_cycles.csv", PUBLISHED / "zakrajsek2020_sizes.csv")
    assert len(pis.rows("anomalies", problem="quartiles out of order")) == 18
    kyber = pis.row(machine="pi3b+", scheme="kyber512", operation="keygen")
    assert (kyber["q1"], kyber["median"]) == (266971, 265331)
    assert len(pis.rows(operation="encrypt")) == 6
    assert pis.row("pareto", machine="pi4", scheme="kyber512")["wire_bytes"] == 800 + 736
    assert len(pis.rows("balance")) == 28

    kwon = imported(PUBLISHED / "kwon2023_cycles.csv")
    wrong = kwon.row("anomalies", problem="mean below half the median")
    where = [wrong[key] for key in ("machine", "scheme", "operation", "variant")]
    assert where == ["ryzen7-4800h", "IPCC_f1", "decaps", "-O3"]
    assert (len(kwon.rows()), len(kwon.rows("optimisation"))) == (498, 240)


@needs_shared
def test_published_ratios_stay_ratios(imported):
    files = [*PUBLISHED.glob("drucker*"), PUBLISHED / "neuwirth_simd_speedup.csv"]
    run = imported(*files, values="a57_over_i7")
    assert not run.rows()
    ntt = run.row("speedups", scheme="ML-KEM-512", operation="ntt")
    assert (ntt["baseline"], ntt["variant"], ntt["speedup"]) == ("ref", "avx2", 35.5)
    assert (
        run.row("speedups", scheme="kyber512", operation="decaps", variant="i7")["speedup"] == 4.5
    )
    assert run.row("balance", scheme="bike3l1")["decaps_over_encaps"] == 17.24
    sike = {"scheme": "SIKE", "threads": 16}
    assert (
        run.row("threads", **sike, experiment="single", operation="decaps")["max_slowdown"] == 3.66
    )
    assert run.row("threads", **sike, operation="")["normalised_latency"] == 0.97
