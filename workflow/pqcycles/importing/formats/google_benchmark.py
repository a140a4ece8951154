"""Google Benchmark's JSON."""

import json
import re
from typing import Any

from pydantic import BaseModel, ValidationError

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, statistics_of
from pqcycles.importing.vocabulary import base_unit, known_operation, known_unit

# What the library itself appends to a name.
_SETTING = re.compile(r"(min_time|min_warmup_time|iterations|repeats):.*|\w+_time|threads:1")


class _Result(BaseModel, allow_inf_nan=False):
    name: str
    run_name: str = ""
    aggregate_name: str = ""
    repetitions: int = 0
    threads: int = 1
    real_time: float
    time_unit: str = "ns"

    @property
    def nanoseconds(self) -> float:
        unit, scale = base_unit(known_unit(self.time_unit) or "")
        if unit != "ns":
            raise Unreadable(f"`{self.time_unit[:40]}` is not a unit of time.", self.name[:100])
        return self.real_time * scale


def _names(run_name: str) -> tuple[str, str]:
    """Splits a benchmark's name into scheme and operation.

    Names follow no convention, so the operation is whichever part or word we recognise, and the
    scheme is the rest.
    """
    parts = [
        part for part in run_name.removeprefix("BM_").split("/") if not _SETTING.fullmatch(part)
    ]
    for at, part in enumerate(parts):
        if known_operation(part):
            return "/".join(parts[:at] + parts[at + 1 :]), part
    for at, part in enumerate(parts):
        for rest, word in (part.rpartition("_")[::2], part.partition("_")[::-2]):
            if known_operation(word):
                return "/".join([*parts[:at], rest, *parts[at + 1 :]]), word
    return "/".join(parts[:-1]), "".join(parts[-1:])


def _document(text: str) -> dict[str, Any]:
    try:
        # Its warnings and the shell's prompt may come before or after the JSON.
        document, _ = json.JSONDecoder().raw_decode(text, max(0, text.find("{")))
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"not valid JSON ({error.msg}). Write it with --benchmark_out=FILE.",
            f"line {error.lineno}",
        ) from None
    except (RecursionError, ValueError):
        document = None
    if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
        raise Unreadable("it has no list of `benchmarks`. Write it with --benchmark_out=FILE.")
    return document


def _values(results: list[_Result]) -> tuple[dict[str, float], list[float]]:
    means = [result.nanoseconds for result in results if not result.aggregate_name]
    if len(means) > 1:
        return statistics_of(means), means
    if means:
        return {"mean": means[0]}, []
    return {r.aggregate_name: r.nanoseconds for r in results}, []


def _read(text: str) -> Found:
    found, document = Found(), _document(text)
    context = document.get("context")
    machine = str(context.get("host_name") or "") if isinstance(context, dict) else ""
    runs: dict[str, list[_Result]] = {}
    left_out = []
    for number, item in enumerate(document["benchmarks"], start=1):
        if isinstance(item, dict) and (item.get("error_occurred") or item.get("skipped")):
            left_out.append(str(item.get("name")))
        elif not isinstance(item, dict) or item.get("aggregate_name") in (None, "mean", "median"):
            try:
                result = _Result.model_validate(item)
            except ValidationError as error:
                first = error.errors()[0]
                cause = "".join(f"{part}: " for part in first["loc"]) + first["msg"]
                raise Unreadable(f"{cause}. Import it unedited.", f"benchmark {number}") from None
            if result.threads > 1:
                left_out.append(result.name)
            else:
                runs.setdefault(result.run_name or result.name, []).append(result)
    for name, results in runs.items():
        values, samples = _values(results)
        place = f"`{name[:100]}`"
        found.add(
            Entry("summary", place, values, *_names(name), "", machine, unit="ns", samples=samples)
        )
    if left_out:
        found.warnings.append(
            f"{len(left_out)} results that failed, were skipped or used several threads are left "
            f"out, such as {left_out[0][:100]}."
        )
    return found


GOOGLE_BENCHMARK = Format(
    "google-benchmark",
    "the mean wall time of an iteration of a loop. Where the loop was repeated, a sample is one such "
    "mean, and the median and quartiles are of those",
    r'(.*[{,]\s*)?"benchmarks"\s*:',
    _read,
    unit="ns",
)
