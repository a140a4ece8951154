"""Damaged entries, and runs that share a cache on a file system without locks."""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest.mock import Mock

import pytest

from pqcycles.util.cache import cached
from pqcycles.util.files import sha256_file


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PQCYCLES_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def without_locks(monkeypatch):
    def flock(*_):
        raise OSError(524, "Unknown error 524")

    monkeypatch.setattr(fcntl, "flock", flock)


def fill(stage):
    (stage / "file").write_text(stage.name)


def test_runs_that_make_one_entry_at_once_all_get_the_first(cache, without_locks):
    started, first_may_go = Barrier(8), Barrier(8)

    def make(stage):
        started.wait(30)
        fill(stage)
        first_may_go.wait(30)

    with ThreadPoolExecutor(8) as pool:
        seen = set(pool.map(lambda _: (cached("k", "e", make) / "file").read_text(), range(8)))
    assert len(seen) == 1 and os.listdir(cache / "k") == ["e"]


def test_a_damaged_entry_is_replaced(cache, without_locks):
    (cached("k", "e", fill) / "file").write_text("damaged")
    assert (cached("k", "e", fill) / "file").read_text() != "damaged"
    assert os.listdir(cache / "k") == ["e"]


def test_a_large_entry_is_hashed_again_only_if_it_is_new_or_touched_or_an_hour_has_passed(
    monkeypatch,
):
    def make(stage):
        (stage / "file").write_bytes(bytes(2**24))

    def is_hashed_at(seconds):
        monkeypatch.setattr("pqcycles.util.cache.time", Mock(time=lambda: made.st_ctime + seconds))
        hashing.reset_mock()
        cached("k", "e", make)
        return hashing.called

    monkeypatch.setattr("pqcycles.util.cache.sha256_file", hashing := Mock(wraps=sha256_file))
    file = cached("k", "e", make) / "file"
    made = file.stat()
    assert [is_hashed_at(s) for s in (0, 0, 900, 900, 4500, 4500)] == [1, 1, 1, 0, 1, 0]

    while file.stat().st_ctime_ns == made.st_ctime_ns:  # until the file system's clock has ticked
        with file.open("r+b") as damaging:
            damaging.write(b"!")
        os.utime(file, ns=(made.st_atime_ns, made.st_mtime_ns))
    assert is_hashed_at(4500) and file.read_bytes()[0] == 0


def test_another_hosts_staging_folder_is_removed_only_when_it_is_old(cache):
    fresh, old = (cache / "k" / f".e.elsewhere.{name}.partial" for name in ("fresh", "old"))
    for stage in (fresh, old):
        stage.mkdir(parents=True)
    os.utime(old, (0, 0))
    cached("k", "e", fill)
    assert fresh.exists() and not old.exists()
