"""data.js, the history that github-action-benchmark keeps."""

import re
from dataclasses import replace

from pydantic import BaseModel

from pqcycles.importing.entries import UNSTATED, Entry, Format, Found
from pqcycles.importing.formats.go_testing import without_cpus
from pqcycles.importing.formats.google_benchmark import names_of
from pqcycles.importing.formats.json_document import first_object, validated
from pqcycles.importing.vocabulary import as_cost, known_unit
from pqcycles.util.numbers import listed


class _Bench(BaseModel, allow_inf_nan=False):
    name: str
    value: float
    unit: str


class _Commit(BaseModel):
    tool: str = ""
    benches: list[_Bench]


class _History(BaseModel):
    entries: dict[str, list[object]]


def _names(commit: _Commit) -> list[str]:
    if commit.tool != "go":
        return [bench.name for bench in commit.benches]
    # With several metrics, the action appends " - " and the unit.
    return without_cpus(
        [b.name.partition(" - ")[0].removeprefix("Benchmark") for b in commit.benches]
    )


def _read(text: str) -> Found:
    history = validated(_History, first_object(text, "Import data.js unedited"))
    found, left_out = Found(), []
    for suite, commits in history.entries.items():
        if not commits:
            continue
        place = f"`{suite[:100]}`"
        commit = validated(_Commit, commits[-1], place)
        statistic = "mean" if commit.tool in ("go", "googlecpp") else UNSTATED
        for name, bench in zip(_names(commit), commit.benches, strict=True):
            unit = known_unit(bench.unit)
            if not unit or re.search(r"_(stddev|cv|mean|median)$|/threads:(?!1\b)", name):
                left_out.append(f"{bench.name[:60]} ({bench.unit[:20]})")
                continue
            cost, unit = as_cost(bench.value, unit)
            entry = Entry("summary", place, {statistic: cost}, machine=suite, unit=unit)
            found.add(replace(entry, **names_of(name)._asdict()))
        if len(commits) > 1:
            found.notes.append(f"of {len(commits):,} commits of {place}, only the last is read.")
    if left_out:
        found.notes.append(f"left out, as not the cost of one call: {listed(left_out)}.")
    return found


GITHUB_ACTION = Format(
    "github-action-benchmark",
    "whatever the project's own benchmark reported for its latest commit, in the unit that it names",
    r"window\.BENCHMARK_DATA\s*=",
    _read,
)
