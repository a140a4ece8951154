"""Google Benchmark's JSON, and its console output."""

import re
from dataclasses import replace

from pydantic import BaseModel

from pqcycles.importing.entries import (
    MEASUREMENT,
    Format,
    Found,
    Unreadable,
    numbered_lines,
    of_repetitions,
)
from pqcycles.importing.formats.json_document import json_objects, places_of, validated
from pqcycles.importing.vocabulary import base_unit, known_unit

# What the library itself appends to a name.
_SETTING = re.compile(r"(min_time|min_warmup_time|iterations|repeats):.*|\w+_time|threads:1")
_TIME = r"(\d{1,15}(?:\.\d{1,9})?(?:e[+-]\d\d)?) ([num]?s)"
_CONSOLE_ROW = re.compile(rf"(\S.{{0,300}}?) +{_TIME} +{_TIME}(?: .*)?")
_AGGREGATE = re.compile(r"(.+?)(?:_(mean|median|stddev|cv|min|max))?")
_HEADING = r"Benchmark +Time +CPU +Iterations"
_WRITE_JSON = "Write it with --benchmark_out=FILE"


class _Result(BaseModel, allow_inf_nan=False):
    name: str
    run_name: str = ""
    aggregate_name: str = ""
    threads: int = 1
    real_time: float
    time_unit: str = "ns"

    @property
    def nanoseconds(self) -> float:
        unit, scale = base_unit(known_unit(self.time_unit) or "")
        if unit != "ns":
            raise Unreadable(f"`{self.time_unit[:40]}` is not a unit of time.", self.name[:100])
        return self.real_time * scale


def without_settings(run_name: str) -> str:
    parts = run_name.removeprefix("BM_").split("/")
    return "/".join(part for part in parts if not _SETTING.fullmatch(part))


def _add_run(results: list[tuple[str, _Result]], machine: str, found: Found) -> None:
    """Repetitions are followed by their aggregates. Without those, each row is a result."""
    groups: list[list[tuple[str, _Result]]] = []
    for place, result in results:
        if result.threads > 1 or result.aggregate_name not in ("", "mean", "median"):
            continue
        last = groups[-1][-1][1] if groups else None
        is_same = last and (last.run_name or last.name) == (result.run_name or result.name)
        if not (last and is_same and last.aggregate_name < (result.aggregate_name or " ")):
            groups.append([])
        groups[-1].append((place, result))
    for group in groups:
        for own in [group] if group[-1][1].aggregate_name else [[row] for row in group]:
            name = without_settings(own[0][1].run_name or own[0][1].name)
            means = [result.nanoseconds for _, result in own if not result.aggregate_name]
            entry = of_repetitions(name, [place for place, _ in own], means or [0])
            values = entry.values if means else {r.aggregate_name: r.nanoseconds for _, r in own}
            found.add(replace(entry, values=values, machine=machine))


def _read_json(text: str, found: Found) -> None:
    places = places_of("name", text)
    for document in json_objects(text, _WRITE_JSON):
        if not isinstance(document.get("benchmarks"), list):
            raise Unreadable(f"it has no list of `benchmarks`. {_WRITE_JSON}.")
        context = document.get("context")
        machine = str(context.get("host_name") or "") if isinstance(context, dict) else ""
        results = []
        for item in document["benchmarks"]:
            place, keys = next(places, ""), item if isinstance(item, dict) else {}
            is_cost = keys.get("aggregate_name") in (None, "mean", "median")
            if keys.get("error_occurred") or keys.get("skipped") or keys.get("threads", 1) != 1:
                found.warnings.append("results that failed or used several threads are left out.")
            elif is_cost:
                results.append((place, validated(_Result, item, place)))
        _add_run(results, machine, found)


def _read_console(text: str, found: Found) -> None:
    runs: list[list[tuple[str, _Result]]] = [[]]
    for place, line in numbered_lines(text):
        if re.match(_HEADING, line):
            runs.append([])
        elif (row := _CONSOLE_ROW.fullmatch(line[:2000])) and (
            name := _AGGREGATE.fullmatch(row[1])
        ):
            threads = re.search(r"/threads:(\d{1,6})", name[1])
            result = _Result(
                name=name[1],
                aggregate_name=name[2] or "",
                threads=int(threads[1]) if threads else 1,
                real_time=float(row[2]),
                time_unit=row[3],
            )
            runs[-1].append((place, result))
    for results in runs:
        _add_run(results, "", found)


GOOGLE_BENCHMARK = Format(
    "google-benchmark",
    "the mean wall time of an iteration of a loop. Where the loop was repeated, a sample is one such "
    "mean, and the median and quartiles are of those",
    r'(.*[{,]\s*)?"benchmarks"\s*:',
    _read_json,
    unit="ns",
    measurement=re.compile(r'"name"\s*:'),
)
GOOGLE_BENCHMARK_CONSOLE = replace(
    GOOGLE_BENCHMARK, pattern=_HEADING, read=_read_console, measurement=MEASUREMENT
)
