"""Unpacking what somebody has sent."""

import gzip
import io
import tarfile

import pytest

from pqcycles.exchange.artifact import archive
from pqcycles.exchange.artifact.archive import unpack, write_archive
from pqcycles.util.errors import BadInput


def entry(name, **fields):
    made = tarfile.TarInfo(name)
    for key, value in fields.items():
        setattr(made, key, value)
    return made


def tar_of(*entries):
    """Headers alone: whatever size they claim, no content follows."""
    headers = (own.tobuf(tarfile.PAX_FORMAT) for own in (entry("run/run.json"), *entries))
    return b"".join(headers) + bytes(1024)


def refusal(tmp_path, content):
    (file := tmp_path / "sent.tar.gz").write_bytes(content)
    (into := tmp_path / "deep" / "into").mkdir(parents=True)
    with pytest.raises(BadInput, match=r"sent\.tar\.gz") as refused:
        unpack(file, into)
    assert [p for p in tmp_path.rglob("*") if p.is_file() and into not in p.parents] == [file]
    assert not any(path.is_symlink() for path in into.rglob("*"))
    return str(refused.value)


@pytest.mark.parametrize(
    ("member", "message"),
    [
        (entry("../beside"), "outside"),
        (entry("run/../../beside"), "outside"),
        (entry("run/link", type=tarfile.SYMTYPE, linkname=".."), "not a plain file"),
        (entry("run/link", type=tarfile.LNKTYPE, linkname="run/run.json"), "not a plain file"),
        (entry("run/pipe", type=tarfile.FIFOTYPE), "not a plain file"),
        (entry("run/run.json"), "twice"),
        (entry("run/run.json/inside"), "twice"),
        (entry("run/" + "n" * 300), "too long"),
        (entry("run/large", size=2**40), "limit"),
        (entry("run/large", size=300 * 2**20), "limit"),
        (entry("run/header", type=tarfile.XHDTYPE, size=2**30), "limit"),
        (entry("run/short", size=5000), "not a complete"),
        (entry("other/run.json"), "one folder"),
        (entry("stray"), "one folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_pack_never_writes_is_refused(tmp_path, member, message):
    assert message in refusal(tmp_path, gzip.compress(tar_of(member)))


def test_an_absolute_name_is_refused(tmp_path):
    assert "outside" in refusal(tmp_path, tar_of(entry(str(tmp_path / "beside"))))


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    assert "limit" in refusal(tmp_path, tar_of(*(entry(f"run/{n}") for n in range(3))))


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: b"<html>Sign in to download</html>",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-8] + bytes(8),
    ],
)
def test_a_damaged_download_is_refused(tmp_path, damage):
    assert "not a complete" in refusal(tmp_path, damage(gzip.compress(tar_of())))


@pytest.mark.parametrize("as_saved", [bytes, gzip.decompress])  # some browsers unzip it
def test_what_is_written_is_read_back(tmp_path, as_saved):
    (file := tmp_path / "content").write_text("{}")
    name = "raw/" + "\u00e9 long" * 30
    write_archive(out := tmp_path / "a.tar.gz", "top", {"run.json": file, name: file})
    with tarfile.open(fileobj=io.BytesIO(out.read_bytes())) as tar:
        assert {(m.mtime, m.uid, m.gid, m.uname, m.gname) for m in tar} == {(0, 0, 0, "", "")}
    out.write_bytes(as_saved(out.read_bytes()))
    assert (unpack(out, tmp_path / "into") / name).read_text() == "{}"
