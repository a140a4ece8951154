"""Runs whose checksums are consistent, and whose content no release can have written."""

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqcycles.exchange.artifact.verification import verify_run
from pqcycles.model.runfolder.folder import SAMPLES, RunFolder
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.results.analyse import analyse
from pqcycles.results.report import tables_and_document
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes

RUN = Path(__file__).parents[2] / "data" / "format-1"
[JOB] = (path.relative_to(RUN) for path in RUN.glob("raw/*"))
ROWS = pd.read_parquet(RUN / JOB / SAMPLES)
RECORDS = ["run.json", f"{JOB}/job.json", "builds/ML-KEM-512/ref-386f1213242508a4.json"]
NESTED = "[" * 50_000 + "]" * 50_000


def with_samples(path, content):
    shutil.copytree(RUN, path)
    (path / JOB / SAMPLES).write_bytes(content)
    job = json.loads((path / JOB / "job.json").read_text())
    (path / JOB / "job.json").write_text(
        json.dumps(job | {"files": {SAMPLES: sha256_bytes(content)}})
    )
    return RunFolder(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ticks\n1\n", "not a readable Parquet file"),
        (encode_samples(ROWS)[:-20] + b"PAR1", "not a readable Parquet file"),
        (encode_samples(ROWS.drop(columns="ticks")), "lacks the column `ticks`"),
        (encode_samples(ROWS.assign(ticks="many")), "`ticks` must hold a number"),
        (encode_samples(ROWS.assign(overhead=float("nan"))), "`overhead` must hold a number"),
        (encode_samples(ROWS.assign(variant=1)), "`variant` must hold text"),
        (encode_samples(ROWS[:0]), "no rows"),
    ],
    ids=range(7),
)
def test_malformed_samples_are_refused(tmp_path, content, cause):
    folder = with_samples(tmp_path / "run", content)
    with pytest.raises(BadInput, match=f"{SAMPLES}.*{cause}"):
        verify_run(folder, packed=False)


@pytest.mark.parametrize("name", [*RECORDS, "provenance.json"])
def test_a_deeply_nested_record_is_refused(tmp_path, name):
    folder = RunFolder(shutil.copytree(RUN, tmp_path / "run"))
    (folder.path / name).write_text(NESTED)
    with pytest.raises(BadInput, match=f"{name}: it is damaged"):
        verify_run(folder, packed=False)


def test_the_command_gives_one_line_and_status_2(project):
    with_samples(project.out, b"text")
    assert project.call("report", "out", status=2).count("\n") == 1


def places(value, path=()):
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:1])
        if isinstance(value, list)
        else ()
    )
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


def wrong_values(value):
    """Of the same type, as another is refused before anything reads it."""
    by_type = {str: ["", "x"], int: [0, -1, 10**30], float: [0, -1, 1e300], list: [[]], dict: [{}]}
    return by_type.get(type(value), ["x"])


CHANGES = [
    (name, path, wrong)
    for name in RECORDS
    for path, value in places(json.loads((RUN / name).read_text()))
    for wrong in wrong_values(value)
]


def opens_or_is_refused(folder):
    with suppress(BadInput):
        files, _ = tables_and_document(analyse(folder))
        assert files["tables/summary.csv"].startswith(b"machine,")


def changed(folder, name, path, wrong):
    shutil.copytree(RUN, folder)
    inner = record = json.loads((folder / name).read_text())
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = wrong
    (folder / name).write_text(json.dumps(record))
    return RunFolder(folder)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.sampled_from(CHANGES))
def test_a_run_with_any_field_changed_opens_or_is_refused(change):
    with tempfile.TemporaryDirectory() as scratch:
        opens_or_is_refused(changed(Path(scratch, "run"), *change))


@pytest.mark.slow
@settings(max_examples=15)
@given(
    st.sampled_from(list(ROWS)),
    st.sampled_from([0, 1, 2**62, 0.5, "x"]),
    st.sampled_from([1, 7, 10**6]),
)
def test_a_run_with_any_column_changed_opens_or_is_refused(column, value, step):
    with tempfile.TemporaryDirectory() as scratch:
        rows = ROWS.assign(**{column: value})[::step]
        opens_or_is_refused(with_samples(Path(scratch, "run"), encode_samples(rows)))


@pytest.mark.parametrize("name", RECORDS[:2])
@pytest.mark.parametrize(
    ("protocol", "cause"), [("x", "is unknown"), ("imported", "does not match"), ("spins", "needs")]
)
def test_a_protocol_that_cannot_have_made_the_run_is_refused(tmp_path, name, protocol, cause):
    folder = changed(tmp_path / "run", name, ("method", "protocol"), protocol)
    with pytest.raises(BadInput, match=f"{name}: it is damaged .*protocol {cause}"):
        analyse(folder)
