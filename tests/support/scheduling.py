"""A pytest plugin that keeps the workers of a parallel run busy.

Each file is one unit of work, and the longest start first. The tests that are marked `alone` form
the last unit, and wait until no other test runs.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

from pqcycles.util.locks import locked

DURATIONS = Path(__file__).parents[1] / "durations.json"
_UNKNOWN_SECONDS = 100  # a new file may be long, so it must not start last


def pytest_addoption(parser):
    parser.addoption(
        "--record-durations",
        action="store_true",
        help=f"write the seconds that each file of this run took to tests/{DURATIONS.name}",
    )


def pytest_configure(config):
    if config.getoption("record_durations") and not _is_worker(config):
        config.pluginmanager.register(Recorder(config.rootpath))


def pytest_collection_modifyitems(config, items):
    if not _is_worker(config):
        return
    seconds = json.loads(DURATIONS.read_text())
    items.sort(key=lambda item: (_runs_alone(item), -seconds.get(_file(item), _UNKNOWN_SECONDS)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("alone" if _runs_alone(item) else _file(item)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    if not _is_worker(item.config):
        return (yield)
    common = Path(item.config.getoption("basetemp")).parent
    with locked(common / "alone.lock", shared=not _runs_alone(item)):
        return (yield)


class Recorder:
    """Files that did not run keep their figures."""

    def __init__(self, root):
        self._root = root
        self._seconds = Counter()

    def pytest_runtest_logreport(self, report):
        self._seconds[_file(report)] += report.duration

    def pytest_sessionfinish(self):
        seconds = json.loads(DURATIONS.read_text()) | self._seconds
        kept = {file: round(own) for file, own in seconds.items() if (self._root / file).exists()}
        DURATIONS.write_text(json.dumps(kept, indent=2, sort_keys=True) + "\n")


def _is_worker(config):
    return hasattr(config, "workerinput")


def _runs_alone(item):
    return item.get_closest_marker("alone") is not None


def _file(test):
    return test.nodeid.partition("::")[0]
