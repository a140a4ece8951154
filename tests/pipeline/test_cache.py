"""Runs that share a cache on a file system without locks."""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from pqcycles.util.cache import cached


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


def test_another_hosts_staging_folder_is_removed_only_when_it_is_old(cache):
    fresh, old = (cache / "k" / f".e.elsewhere.{name}.partial" for name in ("fresh", "old"))
    for stage in (fresh, old):
        stage.mkdir(parents=True)
    os.utime(old, (0, 0))
    cached("k", "e", fill)
    assert fresh.exists() and not old.exists()
