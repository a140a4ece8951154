"""Each way in which a real run can differ from what it records is named."""

import json
import shutil
from pathlib import Path

import pytest

from pqcycles.cli.verify import verify_artifact
from pqcycles.exchange.artifact.differences import differences
from pqcycles.exchange.artifact.verification import verify_run
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import write_files
from pqcycles.model.runfolder.provenance import save_provenance
from pqcycles.report.cells import csv_bytes
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import Failure
from pqcycles.util.files import write_atomically

OLD_RUN = Path(__file__).parents[2] / "data" / "format-1"
JOB = "raw/" + next(OLD_RUN.glob("raw/*")).name


def store(folder, files):
    save_provenance(folder, write_files(folder, files))


@pytest.fixture(scope="module")
def tables():
    derived = analyse(RunFolder(OLD_RUN)).tables
    return {f"tables/{name}.csv": csv_bytes(table) for name, table in derived.items()}


@pytest.fixture
def run(tmp_path, tables):
    folder = RunFolder(shutil.copytree(OLD_RUN, tmp_path / "run"))
    store(folder, tables)
    return folder


def with_median(content, factor):
    header, first, *rest = content.decode().splitlines()
    cells, at = first.split(","), header.split(",").index("median")
    cells[at] = repr(float(cells[at]) * factor)
    return "\n".join([header, ",".join(cells), *rest, ""]).encode()


def edit(file, change):
    record = json.loads(file.read_text())
    change(record)
    file.write_text(json.dumps(record))


def faults(folder):
    return "\n".join(verify_run(folder, packed=False).faults)


def test_an_untouched_run_verifies_and_is_not_written_to(run, tables):
    before = sorted(run.path.rglob("*"))
    found = verify_run(run, packed=False)
    assert (found.faults, found.version_differences, found.tables) == ([], [], len(tables))
    assert found.files == len([path for path in before if path.is_file()]) - 1
    assert sorted(run.path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (f"{JOB}/samples.parquet", b"other", "SHA-256"),
        (f"{JOB}/samples.parquet", None, "missing"),
        (f"{JOB}/job.json", b"{", "SHA-256"),
        (f"{JOB}/job.json", None, "missing"),
        ("run.json", b"[]", "damaged"),
        ("tables/speedups.csv", None, "missing"),
        ("tables/speedups.csv", b"\xff\0", "SHA-256"),
        ("raw/more/notes.txt", b"", "added"),
    ],
)
def test_a_changed_file_is_named(run, name, content, cause):
    if content is None:
        (run.path / name).unlink()
    else:
        write_atomically(run.path / name, content)
    assert any(line.startswith(name) and cause in line for line in faults(run).splitlines())


def test_a_changed_number_is_found_although_every_hash_matches(run, tables, capsys):
    store(run, tables | {"tables/summary.csv": with_median(tables["tables/summary.csv"], 1.0001)})
    with pytest.raises(Failure, match="does not verify") as failure:
        verify_artifact(run.path, remeasure=False, out=None)
    assert failure.value.exit_status == 1
    (line,) = [line for line in capsys.readouterr().out.splitlines() if "summary.csv" in line]
    assert "ML-KEM-512" in line and "median is" in line


def test_rounding_is_no_difference(run, tables):
    store(run, tables | {"tables/summary.csv": with_median(tables["tables/summary.csv"], 1.000005)})
    assert not faults(run)


def test_another_versions_difference_is_reported_as_that(run, tables, capsys):
    store(run, tables | {"tables/summary.csv": with_median(tables["tables/summary.csv"], 1.01)})
    edit(run.provenance_file, lambda record: record["made_by"].update(pqcycles="0.0.9"))
    verify_artifact(run.path, remeasure=False, out=None)
    printed = capsys.readouterr().out
    assert "another version, pqcycles 0.0.9" in printed and "median is" in printed
    assert "Verified" not in printed


def test_another_version_does_not_excuse_an_edited_table(run, tables):
    edit(run.provenance_file, lambda record: record["made_by"].update(pqcycles="0.0.9"))
    (run.tables / "summary.csv").write_bytes(with_median(tables["tables/summary.csv"], 1.01))
    assert "median is" in faults(run)


def test_an_old_run_says_what_it_lacks(run):
    run.provenance_file.unlink()
    (run.tables / "jobs.csv").write_text(f"job,machine\n{Path(JOB).name},vm\n")
    found = verify_run(run, packed=False)
    notes = " ".join(found.notes)
    assert not found.faults
    assert "lacks its study file, manifests and pins" in notes
    assert "no provenance.json" in notes and "of tables/jobs.csv" in notes


def test_rows_are_matched_by_name():
    derived = b"scheme,variant,median\nA,ref,1\nA,avx2,2\nB,ref,3\n"
    stored = b"\xef\xbb\xbfscheme,variant,median,own\r\nA,avx2,2,\r\nB,ref,nan,\r\nC,ref,4,\r\n"
    assert differences(stored, derived).changes == [
        "the column own is not derived",
        "B ref: median is nan, and the raw samples give 3",
        "the raw samples give no row C ref",
        "it lacks the row A ref",
    ]
