"""Reads the rows of one table."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pqcycles.importing.entries import COSTS, Entry, Found, NotUnderstood, Subject, Unreadable
from pqcycles.importing.tables.grid import Cell, Line
from pqcycles.importing.tables.headings import NAMES, NUMBERS, OPERATIONS_PER_WHAT, Column
from pqcycles.importing.tables.numerals import Numerals, is_absent
from pqcycles.importing.vocabulary import (
    RATE,
    UNIT_CHOICES,
    as_cost,
    base_unit,
    known_kind,
    known_unit,
)
from pqcycles.model.names import folded

SUBJECTS = {name: subject for subject, words in NUMBERS.items() for name in words.values()}
_LABELS: dict[Subject, tuple[str, ...]] = {
    "speedups": ("baseline",),
    "threads": ("experiment", "threads", "placement"),
}
_NEEDED: dict[Subject, tuple[str, ...]] = {
    "summary": ("operation",),
    "speedups": ("operation", "baseline", "variant"),
    "threads": ("threads",),
}
_EXPERIMENTS = {"fall": "all", "fdec": "single"}  # Drucker and Gueron's names
_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d]{1,12}(?:/\w{1,9})?)")
_SPREAD = re.compile(r"(?<=s) ?\u00b1.*| ?\u00b1 ?[\d.,]+%?")
# A high rate is a low cost. The other percentiles of a rate have no counterpart among ours.
_OF_A_RATE = {"q1": "q3", "q3": "q1", "median": "median", "mean": "mean"}


def cell_at(line: Line, one: Column) -> Cell:
    return line.cells[one.at] if one.at < len(line.cells) else ""


def is_struck(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.startswith("~~") and cell.endswith("~~")


def split_unit(cell: Cell) -> tuple[Cell, str]:
    """Splits `12.5 us` or `12.5 \u00b1 0.1 us` into its number and its unit."""
    cell = _SPREAD.sub("", cell) if isinstance(cell, str) else cell
    match = _WITH_UNIT.fullmatch(cell[:80]) if isinstance(cell, str) else None
    return (match[1], unit) if match and (unit := known_unit(match[2])) else (cell, "")


def names_in(line: Line, columns: list[Column], above: Mapping[str, str]) -> dict[str, str]:
    """Empty cells at the start of a row repeat those above, as merged cells do."""
    first = next(at for at, cell in enumerate(line.cells) if cell != "")
    names: dict[str, str] = {}
    for one in columns:
        if one.holds in NAMES.values():
            cell = cell_at(line, one)
            text = cell if isinstance(cell, str) else f"{cell:.15g}"
            text = above.get(one.holds, "") if one.at < first else text
            # Several columns may give one name, such as a run and an iteration within it.
            names[one.holds] = f"{names.get(one.holds, '')} {text}".strip()
    return names


@dataclass(frozen=True)
class RowReader:
    numeric: list[Column]
    numerals: Numerals
    unit: str  # of the costs whose cell, column and row give none
    scale: float
    found: Found

    def entries(self, line: Line, names: Mapping[str, str]) -> Iterator[Entry]:
        rows: dict[tuple[Subject, str, tuple[str, str] | None], dict[str, float]] = {}
        units: set[str] = set()
        lines: dict[object, list[str]] = {}
        for one in self.numeric:
            cell, unit = split_unit(cell_at(line, one))
            if is_absent(cell) or is_struck(cell):
                continue
            subject, place = SUBJECTS[one.holds], f"{line.place_of(one.at)}, `{one.heading}`"
            if one.holds in ("stack_bytes", "heap_bytes") and names.get("operation"):
                subject = subject if self.found.stored else "memory"
            lines.setdefault((subject, one.operation, one.pair), []).append(line.place_of(one.at))
            own = rows.setdefault((subject, one.operation, one.pair), {})
            if one.holds not in COSTS:
                counts = subject == "sizes" or one.holds == "samples"
                own[one.holds] = self.numerals.read(cell, place, counts=counts)
                continue
            unit = unit or self._unit(one, names.get("unit", ""), place)
            option = self.found.options.get("unit", "")
            # kcycles agrees with `in thousands`.
            if self.scale == 1 or base_unit(option) != (unit, self.scale):
                self.found.states("unit", [unit])
            unit = unit or option
            scale = self.scale if unit in ("", "cycles", "ticks", RATE) else 1
            counts = unit in ("", "cycles", "ticks") and scale == 1
            cost, base = as_cost(scale * self.numerals.read(cell, place, counts=counts), unit)
            units.add(base)
            if statistic := _OF_A_RATE.get(one.holds) if unit == RATE else one.holds:
                own[statistic] = cost
        if units >= {"", "ns"}:
            self.found.doubt(
                "only some of its costs have a unit. Give --unit for the rest.", line.place
            )
        if len(units - {""}) > 1:
            raise Unreadable(f"this row mixes {' and '.join(sorted(units - {''}))}.", line.place)
        for (subject, operation, pair), values in rows.items():
            if subject != "summary" or values.keys() & {"median", "mean"}:
                named = {**names, **dict(zip(("baseline", "variant"), pair or (), strict=False))}
                named["operation"] = operation or names.get("operation", "")
                places = list(dict.fromkeys(lines[subject, operation, pair]))
                yield _entry(subject, places, values, named, max(units, default=""))

    def _unit(self, one: Column, of_row: str, place: str) -> str:
        if one.unit == OPERATIONS_PER_WHAT:
            if (self.unit or self.found.options.get("unit")) != RATE:
                raise Unreadable(
                    "it counts operations, and does not say in what time. If it is a second, give "
                    f"--unit {RATE}.",
                    place,
                )
            return RATE
        if not one.unit and of_row and not known_unit(of_row):
            raise Unreadable(f"unknown unit `{of_row[:40]}`. Choose from: {UNIT_CHOICES}.", place)
        return one.unit or known_unit(of_row) or self.unit


def _entry(
    subject: Subject,
    places: list[str],
    values: dict[str, float],
    names: Mapping[str, str],
    unit: str,
) -> Entry:
    place, name = places[0], "" if names["operation"] else names.get("benchmark", "")
    for needed in _NEEDED.get(subject, ()):
        if not names.get(needed) and not (name and needed == "operation"):
            raise NotUnderstood(f"this row has no `{needed}`.", place)
    labels = {name: names[name] for name in _LABELS.get(subject, ()) if names.get(name)}
    if experiment := labels.get("experiment"):
        labels["experiment"] = _EXPERIMENTS.get(folded(experiment), experiment)
    if not re.fullmatch(r"[0-9]{1,6}", labels.get("threads", "1")):
        raise Unreadable("`threads` must be a whole number. Correct it.", place)
    return Entry(
        subject,
        place,
        values,
        scheme=names.get("scheme", ""),
        operation="" if subject in ("sizes", "balance") else names["operation"],
        variant=names.get("variant", ""),
        machine=names.get("machine", ""),
        compiler=names.get("compiler", ""),
        flags=names.get("flags", ""),
        unit=unit,
        kind=known_kind(names.get("kind", "")),
        labels=labels,
        lines=places,
        name=name if subject in _NEEDED else "",
    )
