"""Google Benchmark's JSON, and its console output."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from pqcycles.importing.benchmark_names import Names, split_name
from pqcycles.importing.entries import (
    Entry,
    Format,
    Found,
    Unreadable,
    numbered_lines,
    of_repetitions,
)
from pqcycles.importing.formats.json_document import first_object, validated
from pqcycles.importing.vocabulary import base_unit, known_unit

# What the library itself appends to a name.
_SETTING = re.compile(r"(min_time|min_warmup_time|iterations|repeats):.*|\w+_time|threads:1")
_TIME = r"(\d{1,15}(?:\.\d{1,9})?(?:e[+-]\d\d)?) ([num]?s)"
_CONSOLE_ROW = re.compile(rf"(\S.{{0,300}}?) +{_TIME} +{_TIME}(?: .*)?")
_AGGREGATE = re.compile(r"(.+?)(?:_(mean|median|stddev|cv|min|max))?")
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


def names_of(run_name: str) -> Names:
    parts = run_name.removeprefix("BM_").split("/")
    return split_name("/".join(part for part in parts if not _SETTING.fullmatch(part)))


def _values(results: list[_Result]) -> tuple[dict[str, float], Sequence[float]]:
    if means := [result.nanoseconds for result in results if not result.aggregate_name]:
        return of_repetitions(means)
    return {r.aggregate_name: r.nanoseconds for r in results}, ()


def _found(results: list[_Result], left_out: list[str], machine: str) -> Found:
    found = Found()
    runs: dict[str, list[_Result]] = {}
    for result in results:
        if result.threads > 1:
            left_out.append(result.name)
        else:
            runs.setdefault(result.run_name or result.name, []).append(result)
    for name, own in runs.items():
        values, samples = _values(own)
        entry = Entry("summary", f"`{name[:100]}`", values, machine=machine, unit="ns")
        found.add(replace(entry, samples=samples, **names_of(name)._asdict()))
    if left_out:
        found.warnings.append(
            f"{len(left_out)} results that failed, were skipped or used several threads are left "
            f"out, such as {left_out[0][:100]}."
        )
    return found


def _read_json(text: str) -> Found:
    document = first_object(text, _WRITE_JSON)
    if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
        raise Unreadable(f"it has no list of `benchmarks`. {_WRITE_JSON}.")
    context = document.get("context")
    machine = str(context.get("host_name") or "") if isinstance(context, dict) else ""
    results, left_out = [], []
    for number, item in enumerate(document["benchmarks"], start=1):
        if isinstance(item, dict) and (item.get("error_occurred") or item.get("skipped")):
            left_out.append(str(item.get("name")))
        elif not isinstance(item, dict) or item.get("aggregate_name") in (None, "mean", "median"):
            results.append(validated(_Result, item, f"benchmark {number}"))
    return _found(results, left_out, machine)


def _read_console(text: str) -> Found:
    results, left_out = [], []
    for _, line in numbered_lines(text):
        if re.search(r"\s(ERROR OCCURRED|SKIPPED): ", line):
            left_out.append(line.split()[0])
        elif (row := _CONSOLE_ROW.fullmatch(line[:2000])) and (
            name := _AGGREGATE.fullmatch(row[1])
        ):
            threads = re.search(r"/threads:(\d{1,6})", name[1])
            if name[2] in (None, "mean", "median"):
                results.append(
                    _Result(
                        name=name[1],
                        aggregate_name=name[2] or "",
                        threads=int(threads[1]) if threads else 1,
                        real_time=float(row[2]),
                        time_unit=row[3],
                    )
                )
    return _found(results, left_out, "")


GOOGLE_BENCHMARK = Format(
    "google-benchmark",
    "the mean wall time of an iteration of a loop. Where the loop was repeated, a sample is one such "
    "mean, and the median and quartiles are of those",
    r'(.*[{,]\s*)?"benchmarks"\s*:',
    _read_json,
    unit="ns",
)
GOOGLE_BENCHMARK_CONSOLE = replace(
    GOOGLE_BENCHMARK, pattern=r"Benchmark +Time +CPU +Iterations", read=_read_console
)
