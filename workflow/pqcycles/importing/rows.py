"""Completes what a reader found with the options. The result is what a run stores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from pqcycles.importing.benchmark_names import split_names
from pqcycles.importing.entries import COSTS, UNSTATED, Entry, Found, Unreadable, tidy
from pqcycles.importing.repeats import tell_tables_apart
from pqcycles.importing.schemes import name_schemes
from pqcycles.importing.tables.headings import column
from pqcycles.importing.vocabulary import base_unit, known_operation
from pqcycles.model.names import UNKNOWN, UNNAMED, folded
from pqcycles.model.variant import CONTROL
from pqcycles.util.record import Record

MAX_NAME = 200
Place = Annotated[str, Field(pattern=r" [0-9]{1,9}$")]
_ROW_NUMBER = re.compile(r"^\d{1,4}[.)] +")


class Rows(Record):
    """All that was read from one file."""

    tool: str = "table"
    meaning: str = ""
    baselines: Sequence[str] = ()
    entries: list[Entry] = []
    used: int = 0  # lines
    left_out: list[Place] = []  # the other lines that hold a measurement
    warnings: list[str] = []
    notes: list[str] = []


def completed(found: Found, others: Sequence[Entry]) -> Rows:
    options, tool = found.options, found.tool
    split_names(found, options.get("names", ""))
    tell_tables_apart(found)
    name_schemes(found, options.get("scheme", ""), others)
    for key in ("variant", "machine", "compiler"):
        found.states(key, [getattr(entry, key) for entry in found.entries])
    found.states("operation", [entry.operation for entry in found.entries if entry.operation])
    unit, scale = base_unit(options.get("unit") or (tool.unit if tool else "cycles"))
    if tool and scale != 1:
        raise Unreadable(f"{tool.name} does not print {options['unit']}. Leave --unit out.")
    units = [entry.unit for entry in found.entries if entry.subject == "summary"]
    if tool and {*units, unit} != {"cycles", "ticks"}:  # most tools print `cycles` for ticks
        found.states("unit", units)
    if "" in units and "unit" not in options:
        found.notes.append(f"it does not say its unit, so it is taken as {unit} (see --unit).")
    entries = [_with_defaults(entry, found, unit) for entry in _with_costs(found)]
    used = {*found.repeated, *(place for e in entries for place in e.lines or [e.place])}
    return Rows(
        tool=tool.name if tool else "table",
        meaning=tool.meaning if tool else "",
        baselines=tool.baselines if tool else (),
        entries=entries,
        used=len(used),
        left_out=[place for place in dict.fromkeys(found.measured) if place not in used],
        warnings=list(dict.fromkeys(found.warnings)),
        notes=list(dict.fromkeys(found.notes)),
    )


def _with_costs(found: Found) -> Iterator[Entry]:
    statistic, zeros = column(0, found.options.get("values", "")).holds, 0
    for entry in found.entries:
        if UNSTATED in entry.values and statistic not in ("median", "mean"):
            raise Unreadable(
                "it does not say what its numbers are. Give --values median or --values mean."
            )
        values = {statistic if key == UNSTATED else key: n for key, n in entry.values.items()}
        if any(value <= 0 for key, value in values.items() if key in (*COSTS, "speedup")):
            zeros += 1
        else:
            yield replace(entry, values=values)
    if zeros and zeros == len(found.entries):
        raise Unreadable("every cost is 0, so no clock was read. Measure with a counter.")
    if zeros:
        found.warnings.append(f"left out {zeros:,} with a cost of 0.")


def _with_defaults(entry: Entry, found: Found, unit: str) -> Entry:
    options, tool = found.options, found.tool
    implementation = entry.variant or options.get("variant", "")
    if tool and not implementation and entry.subject == "sizes":
        entry = replace(entry, flags="")
    elif tool and not implementation:
        implementation = tool.name
    operation = entry.operation if found.stored else _ROW_NUMBER.sub("", entry.operation)
    names: dict[str, Any] = {
        "scheme": entry.scheme,
        "operation": known_operation(operation) or operation,
        "variant": (implementation or entry.flags) + entry.argument,
        "machine": entry.machine or options.get("machine", ""),
        "compiler": entry.compiler or options.get("compiler", ""),
    }
    names = {key: tidy(name) for key, name in names.items()}
    if long := next((key for key, name in names.items() if len(name) > MAX_NAME), ""):
        problem = f"the {long} is longer than the limit of {MAX_NAME} characters. Shorten it."
        raise Unreadable(problem, entry.place)
    if folded(names["variant"]) == CONTROL:  # a control is never ranked or drawn
        names["variant"] += " (imported)"
    if entry.subject != "sizes":  # sizes without these names apply to every build
        for key in (key for key in ("variant", "machine") if not names[key]):
            names[key] = UNNAMED
            found.notes.append(f"where no {key} is named, it is called `{UNNAMED}` (see --{key}).")
        names["compiler"] = names["compiler"] or UNKNOWN
    unit = entry.unit or unit if entry.subject == "summary" else ""
    flags, implementation = tidy(entry.flags), tidy(implementation)
    return replace(entry, **names, flags=flags, unit=unit, implementation=implementation)
