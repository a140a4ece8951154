"""An imported run is a run folder like any other."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pypdf
import pytest

from pqcycles import open_run
from pqcycles.cli.appearance import change_appearance
from pqcycles.cli.export import export_run
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.ownership import Claimant, require_own_run
from pqcycles.report.view import view_of
from pqcycles.results import report
from pqcycles.util.errors import BadInput
from support.reports import report_files

pytestmark = pytest.mark.slow

MEASURED = Path(__file__).parents[1] / "data" / "format-1"
MARKUP = "x #y <b>$y$ \\z"
MEANS = "scheme,operation,variant,mean\n" + "".join(
    f"{scheme},{operation},{variant},{size * cost * 1000}\n"
    for size, scheme in enumerate(["ML-KEM-512", "=Toy", MARKUP], start=1)
    for operation in ("keygen", "encaps", "decaps")
    for variant, cost in (("ref", 6), ("avx2", 2))
)
COSTS = "scheme,operation,median\nToy,encaps,{}\n"
OF_OUR_METHOD = ["We timed", "95%", "bootstrap", "protocol", "replicate", "warm caches", "seed"]


def test_every_command_takes_it_and_the_paper_claims_no_method(project):
    sizes = "scheme,public_key_bytes,ciphertext_bytes\nML-KEM-512,800,768\n=Toy,900,900\n"
    files = project.write("my costs.csv", MEANS), project.write("sizes.csv", sizes)
    printed = project.call("import", *files, "--out", project.out, "--machine", "laptop")
    assert "mean cycles" in printed and "did not build, check or time" in printed
    assert {row["speedup"] for row in project.table("speedups")} == {"3"}
    assert {row["median"] + row["ci_low"] + row["samples"] for row in project.table("summary")} == {
        ""
    }
    assert project.table("balance")[0]["keygen_plus_decaps_over_encaps"] == "2"
    assert "'=Toy" in {row["scheme"] for row in project.table("rankings")}
    assert [row["mean_rank"] for row in project.table("fastest")][:3] == ["1", "2", "3"]
    assert (project.out / "figures" / "ranking.kem.pdf").is_file()
    paper = " ".join(
        page.extract_text() for page in pypdf.PdfReader(project.out / "paper.pdf").pages
    )
    paper = " ".join(paper.split())
    assert "Key generation: ML-KEM-512 is fastest, at 2,000 cycles" in paper
    assert "ratio of mean cycles" in paper and MARKUP in paper
    assert [words for words in (*OF_OUR_METHOD, "median", "nan") if f" {words}" in paper] == []

    for file in files:
        file.unlink()
    project.call("pack", project.out, "--out", "run.tar.gz")
    assert "Verified" in project.call("verify", "run.tar.gz")


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("scheme,decaps_over_encaps\nToy,1.5", "Balance"),
        ("scheme,threads,operation,mean_slowdown\nToy,8,keygen,1.5\nToy,4,keygen,1.1", "Threads"),
        ("scheme,public_key_bytes\nToy,800", "Sizes"),
        ("scheme,operation,ref_over_avx2\nToy,keygen,1.5", "Speedup of avx2 over ref"),
    ],
)
def test_a_table_without_costs_has_its_section_and_no_other(imported, text, heading):
    analysis = imported(text).analysis
    shown = [s.heading for s in report.outline(view_of(analysis)) if "Table(" in repr(s.blocks)]
    assert shown == [heading]
    paper = pypdf.PdfReader(io.BytesIO(report_files(analysis)["paper.pdf"]))
    text = " ".join(page.extract_text() for page in paper.pages)
    assert heading in text and not [words for words in OF_OUR_METHOD if words in text]


def test_a_second_import_adds_and_the_same_file_takes_new_options(imported):
    imported(COSTS.format(10), into="out", variant="typo")
    imported(COSTS.format(10), into="out", variant="ref")
    run = imported(COSTS.format(5), into="out", variant="fast")
    assert {row["variant"]: row["median"] for row in run.rows()} == {"ref": 10, "fast": 5}
    before = run.folder.record_file.read_bytes()
    with pytest.raises(BadInput):
        imported(COSTS.format("many"), into="out")
    assert run.folder.record_file.read_bytes() == before
    assert len(list(run.folder.raw.glob("*/*.txt"))) == 2


def test_options_come_once_or_once_for_each_file(imported):
    files = [COSTS.format(n) for n in (1, 2, 3)]
    run = imported(*files, variant=["a", "b", "c"], machine="m")
    assert [(row["variant"], row["median"]) for row in run.rows(machine="m")] == [
        ("a", 1),
        ("b", 2),
        ("c", 3),
    ]
    with pytest.raises(BadInput, match="--variant is given 2 times for 3 files"):
        imported(*files, variant=["a", "b"])


def test_a_changed_original_is_noticed(imported):
    run = imported(COSTS.format(10))
    next(run.folder.raw.glob("*/*")).write_text(COSTS.format(1))
    with pytest.raises(BadInput, match="has changed since it was imported"):
        open_run(run.folder.path).table("summary")


def test_imported_and_measured_results_never_share_a_folder(imported, tmp_path):
    shutil.copytree(MEASURED, tmp_path / "measured")
    with pytest.raises(BadInput, match="never mixed"):
        imported(COSTS.format(1), into="measured")
    with pytest.raises(BadInput, match="never mixed"):
        require_own_run(imported(COSTS.format(1)).folder, Claimant("study", None))


def test_exports_hold_the_runs_numbers(tmp_path):
    run = open_run(MEASURED)
    summary = run.table("summary")
    export_run(MEASURED, "parquet", tmp_path / "p", [])
    assert list(pd.read_parquet(tmp_path / "p/summary.parquet")["median"]) == list(
        summary["median"]
    )
    export_run(MEASURED, "parquet", tmp_path / "s.parquet", ["samples"])
    assert len(pd.read_parquet(tmp_path / "s.parquet")) == len(run.samples())

    export_run(MEASURED, "JSON", tmp_path / "t.json", [])
    document = json.loads((tmp_path / "t.json").read_text(), parse_constant=pytest.fail)
    assert [row["ci_low"] for row in document["tables"]["summary"]] == list(summary["ci_low"])

    export_run(MEASURED, "github-action-benchmark", tmp_path / "b.json", [])
    benchmarks = json.loads((tmp_path / "b.json").read_text())
    own = summary[summary["variant"] != "control"]
    names = own["scheme"] + "/" + own["operation"] + "/" + own["variant"]
    assert {b["name"]: b["value"] for b in benchmarks} == pytest.approx(
        dict(zip(names, own["median"], strict=True)), abs=0.001
    )
    assert all(b["range"].startswith("± ") and b["unit"] == "cycles" for b in benchmarks)


def test_an_export_of_means_has_no_range_and_spares_the_run(imported, capfd):
    run = imported("scheme,operation,mean,unit\nToy,sign,12,ns").folder
    export_run(run.path, "github-action-benchmark", Path("-"), [])
    (entry,) = json.loads(capfd.readouterr().out)
    assert (entry["value"], entry["unit"], "range" in entry) == (12, "ns", False)
    assert entry["extra"].startswith("mean")
    export_run(run.path, "parquet", None, [])
    assert pd.read_parquet(run.path / "export/parquet/summary.parquet")["median"].isna().all()
    with pytest.raises(BadInput, match="a run's own record"):
        export_run(run.path, "json", run.record_file, [])
    with pytest.raises(BadInput, match="Did you mean `parquet`"):
        export_run(run.path, "parket", None, [])


def test_a_further_import_keeps_the_runs_appearance(imported, tmp_path):
    for name in "AB":
        (tmp_path / f"{name}.csv").write_text(f"scheme,operation,median\n{name},keygen,1000\n")
    imported(tmp_path / "A.csv", into="run")
    folder = RunFolder(tmp_path / "run")
    change_appearance(folder, None, {"labels": ["A=Ours"]})
    imported(tmp_path / "B.csv", into="run")
    assert folder.record().appearance.labels == {"A": "Ours"}


def test_imported_costs_keep_the_section_on_handshakes(imported):
    text = "scheme,operation,median_cycles\nToy,keygen,300\nToy,encaps,200\nToy,decaps,100"
    sections = report.outline(view_of(imported(text).analysis))
    assert "handshakes" in {section.topic for section in sections}
