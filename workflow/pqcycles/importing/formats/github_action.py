"""data.js, the history that github-action-benchmark keeps."""

import json
import re
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from pqcycles.importing.entries import UNSTATED, Entry, Format, Found
from pqcycles.importing.formats.go_testing import without_cpus
from pqcycles.importing.formats.google_benchmark import without_settings
from pqcycles.importing.formats.json_document import json_objects, places_of, validated
from pqcycles.importing.vocabulary import as_cost, known_unit


class _Bench(BaseModel, allow_inf_nan=False):
    name: str
    value: float
    unit: str


class _Commit(BaseModel):
    tool: str = ""
    benches: list[_Bench]


class _History(BaseModel):
    entries: dict[str, list[dict[str, Any]]]


def _names(commit: _Commit) -> list[str]:
    if commit.tool != "go":
        return [bench.name for bench in commit.benches]
    # With several metrics, the action appends " - " and the unit.
    return without_cpus(
        [b.name.partition(" - ")[0].removeprefix("Benchmark") for b in commit.benches]
    )


def _read(text: str, found: Found) -> None:
    places = places_of("value", text)
    histories = (validated(_History, own) for own in json_objects(text, "Import data.js unedited"))
    for suite, commits in (pair for own in histories for pair in own.entries.items() if pair[1]):
        for _ in range(json.dumps(commits[:-1]).count('"value":')):
            next(places, "")
        commit = validated(_Commit, commits[-1], f"`{suite[:100]}`")
        statistic = "mean" if commit.tool in ("go", "googlecpp") else UNSTATED
        for name, bench, place in zip(_names(commit), commit.benches, places, strict=False):
            unit = known_unit(bench.unit)
            if unit and not re.search(r"_(stddev|cv|mean|median)$|/threads:(?!1\b)", name):
                cost, unit = as_cost(bench.value, unit)
                entry = Entry("summary", place, {statistic: cost}, machine=suite, unit=unit)
                found.add(replace(entry, name=without_settings(name)))
    found.notes.append("only the costs of one call in each suite's last commit are read.")


GITHUB_ACTION = Format(
    "github-action-benchmark",
    "whatever the project's own benchmark reported for its latest commit, in the unit that it names",
    r"window\.BENCHMARK_DATA\s*=",
    _read,
    measurement=re.compile(r'"value"\s*:'),
)
