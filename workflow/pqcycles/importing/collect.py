"""Merges the files' entries and fills in missing names. It never pools measurements."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from pqcycles.importing.entries import MAX_ENTRIES, Entry, tidy
from pqcycles.importing.missing_names import with_schemes, with_statistic
from pqcycles.importing.recognise import Reading
from pqcycles.importing.tables.headings import COSTS
from pqcycles.importing.vocabulary import base_unit, known_operation
from pqcycles.model.names import UNKNOWN, UNNAMED, folded
from pqcycles.model.variant import CONTROL
from pqcycles.util.errors import BadInput

MAX_NAME = 200
MAX_REPEATS = 50
_NAMES = ("scheme", "operation", "variant", "machine", "compiler")

Notice = tuple[str, str]  # level, text


@dataclass
class Collected:
    readings: Sequence[Reading]
    entries: list[Entry] = field(default_factory=list)
    notices: dict[Notice, None] = field(default_factory=dict)  # an ordered set

    def add_notice(self, level: str, text: str) -> None:
        self.notices[level, text] = None


def collect(readings: Sequence[Reading]) -> Collected:
    result = Collected(readings)
    if sum(len(reading.found.entries) for reading in readings) > MAX_ENTRIES:
        raise BadInput(f"the files hold more than the limit of {MAX_ENTRIES:,} results.")
    sourced = [(r, entry) for r in readings for entry in _completed(r, result)]
    entries = _spelled_alike([entry for _, entry in sourced])
    entries = _split_by_unit(_split_by_flags(entries), result)
    result.entries = _split_repeats(zip((r for r, _ in sourced), entries, strict=True), result)
    return result


def _completed(reading: Reading, result: Collected) -> Iterator[Entry]:
    name, options, tool = reading.name, reading.options, reading.format
    entries = [with_statistic(e, reading) for e in with_schemes(reading, result.readings)]
    for level, texts in (("warning", reading.found.warnings), ("note", reading.found.notes)):
        for text in texts:
            result.add_notice(level, f"{name}: {text}")
    for key in ("scheme", "variant", "machine", "compiler"):
        if key in options and all(getattr(entry, key) for entry in reading.found.entries):
            result.add_notice(
                "note", f"{name} names its own {key}, so --{key} does not apply to it."
            )
    unit = base_unit(options.get("unit") or (tool.unit if tool else "cycles"))
    if tool and "unit" in options and unit[1] != 1:
        raise BadInput(f"{name}: {tool.name} does not print {options['unit']}. Leave --unit out.")
    source = f"The output of {tool.name}" if tool else name
    zeros, kept = [], 0
    for entry in entries:
        if entry.subject in ("summary", "speedups") and any(
            value <= 0 for key, value in entry.values.items() if key in (*COSTS, "speedup")
        ):
            zeros.append(entry.place)
            continue
        if entry.subject == "summary" and "unit" not in options and not entry.unit:
            result.add_notice(
                "note", f"{source} does not say its unit, so it is taken as {unit[0]} (see --unit)."
            )
        if entry.subject == "summary" and "unit" in options and entry.unit not in ("", unit[0]):
            result.add_notice(
                "note", f"{name} says that it is in {entry.unit}, so --unit does not apply."
            )
        kept += 1
        yield _with_defaults(entry, reading, unit[0], result)
    if zeros and not kept:
        raise BadInput(f"{name}: every cost is 0, so no clock was read. Measure with a counter.")
    if zeros:
        result.add_notice(
            "warning", f"{name}: left out {len(zeros):,} with a cost of 0, first at {zeros[0]}."
        )


def _with_defaults(entry: Entry, reading: Reading, unit: str, result: Collected) -> Entry:
    options, tool = reading.options, reading.format
    implementation = entry.variant or options.get("variant", "")
    if tool and not implementation and entry.subject == "sizes":
        entry = replace(entry, flags="")
    elif tool and not implementation:
        implementation = tool.name
    names: dict[str, Any] = {
        "scheme": entry.scheme,
        "operation": known_operation(entry.operation) or entry.operation,
        "variant": (implementation or entry.flags) + entry.argument,
        "machine": entry.machine or options.get("machine", ""),
        "compiler": entry.compiler or options.get("compiler", ""),
    }
    names = {key: tidy(name) for key, name in names.items()}
    if long := next((key for key, name in names.items() if len(name) > MAX_NAME), ""):
        raise BadInput(
            f"{reading.name}, {entry.place}: the {long} is longer than the limit of {MAX_NAME} "
            "characters. Shorten it."
        )
    if folded(names["variant"]) == CONTROL:  # a control is never ranked or drawn
        names["variant"] += " (imported)"
    if entry.subject != "sizes":  # sizes without these names apply to every build
        for key in ("variant", "machine"):
            if not names[key]:
                names[key] = UNNAMED
                result.add_notice(
                    "note", f"Where a file names no {key}, it is called `{UNNAMED}` (see --{key})."
                )
        names["compiler"] = names["compiler"] or UNKNOWN
    return replace(
        entry,
        **names,
        flags=tidy(entry.flags),
        unit=entry.unit or unit if entry.subject == "summary" else "",
        implementation=tidy(implementation),
    )


def _spelled_alike(entries: list[Entry]) -> list[Entry]:
    """A name keeps its first spelling. In flags, letter case and dashes matter."""
    first: dict[tuple[str, str], str] = {}

    def spelled(key: str, name: str) -> str:
        return name if name.startswith("-") else first.setdefault((key, folded(name)), name)

    return [
        replace(
            entry,
            scheme=spelled("scheme", entry.scheme),
            operation=spelled("operation", entry.operation),
            variant=spelled("variant", entry.variant),
            machine=spelled("machine", entry.machine),
        )
        for entry in entries
    ]


def _split_by_flags(entries: list[Entry]) -> list[Entry]:
    """One implementation with two sets of flags is two variants, named by what differs."""
    flags: dict[tuple[str, ...], set[str]] = {}
    for e in entries:
        flags.setdefault((e.machine, e.scheme, e.compiler, e.variant), set()).add(e.flags)
    shared = {
        key: set.intersection(*(set(text.split()) for text in texts))
        for key, texts in flags.items()
        if len(texts) > 1
    }

    def named(e: Entry) -> Entry:
        if (common := shared.get((e.machine, e.scheme, e.compiler, e.variant))) is None:
            return e
        own = (flag for flag in e.flags.split() if flag not in common)
        return replace(e, variant=" ".join([e.variant, *own])[:MAX_NAME])

    return list(map(named, entries))


def _split_by_unit(entries: list[Entry], result: Collected) -> list[Entry]:
    """Gives each machine one unit, and one statistic that all its rows have.

    As in a measured run, the other rows go under `machine#2` and are never ranked with the rest.
    """
    common: dict[tuple[str, str], set[str]] = {}
    for e in entries:
        if e.subject == "summary":
            common.setdefault((e.machine, e.unit), {"median", "mean"}).intersection_update(e.values)
    sorts: dict[str, list[str]] = {}

    def placed(e: Entry) -> Entry:
        if e.subject != "summary":
            return e
        statistic = "medians of " if "median" in e.values else "means of "
        sort = statistic * (not common[e.machine, e.unit]) + e.unit
        seen = sorts.setdefault(e.machine, [])
        seen += [sort] * (sort not in seen)
        if sort == seen[0]:
            return e
        name = f"{e.machine}#{seen.index(sort) + 1}"
        result.add_notice(
            "warning",
            f"On {e.machine}, {seen[0]} cannot be compared with {sort}. The latter are listed "
            f"under the machine {name}.",
        )
        return replace(e, machine=name)

    return list(map(placed, entries))


def _agree(one: Entry, other: Entry) -> bool:
    tolerance = max(one.rounding, other.rounding, 1e-9)
    shared = one.values.keys() & other.values.keys()
    return all(math.isclose(one.values[k], other.values[k], rel_tol=tolerance) for k in shared)


def _split_repeats(sourced: Iterable[tuple[Reading, Entry]], result: Collected) -> list[Entry]:
    """A repeated result counts once. A second measurement becomes `variant#2`."""
    kept: dict[tuple[object, ...], tuple[Reading, Entry]] = {}
    for reading, entry in sourced:
        for number in count(1):
            own = entry if number == 1 else replace(entry, variant=f"{entry.variant}#{number}")
            key = (own.subject, *(getattr(own, name) for name in _NAMES), *own.labels.items())
            source, earlier = kept.setdefault(key, (reading, own))
            if _agree(earlier, own):
                kept[key] = source, replace(earlier, values={**own.values, **earlier.values})
                break
            if source is reading and not reading.format and not reading.found.stored:
                what = " ".join(filter(None, [entry.scheme, entry.operation]))
                raise BadInput(
                    f"{reading.name}, {entry.place}: {what} already has other numbers, at "
                    f"{earlier.place}. Keep one row, or tell them apart in a column `variant` or "
                    "`machine`."
                )
            if number == MAX_REPEATS:
                raise BadInput(
                    f"{reading.name}: {entry.scheme} is measured more than the limit of "
                    f"{MAX_REPEATS} times. Import fewer runs, or name them with --variant."
                )
        if number > 1:
            result.add_notice(
                "warning",
                f"{reading.name} repeats a measurement that was already imported. Nothing is pooled: it "
                f"becomes the variant {own.variant}. Name each with --variant or --machine.",
            )
    return [entry for _, entry in kept.values()]
