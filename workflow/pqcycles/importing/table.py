"""A plain table, as somebody typed it or saved it from a spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pqcycles.importing.entries import Entry, Found, Subject, Unreadable
from pqcycles.importing.grid import Cell, Grid, Line
from pqcycles.importing.headings import COSTS, NAMES, NUMBERS, Column, chosen, column, columns_of
from pqcycles.importing.numerals import Numerals, is_absent
from pqcycles.importing.vocabulary import UNIT_CHOICES, base_unit, known_kind, known_unit
from pqcycles.model.names import folded
from pqcycles.util.numbers import listed

_SUBJECTS = {name: subject for subject, words in NUMBERS.items() for name in words.values()}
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
_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d]{1,12})")
# Not just any `us` or `second`.
_UNIT_IN_A_TITLE = re.compile(
    r"(?i)(?:\bin |[(\[]|: |\b(?=\w*(?:seconds|ticks|cycles)\b|[nm\u00b5]s\b))(\w+)"
)
_SUMS = {"total", "totals", "sum", "average", "mean", "geomean", "geometricmean"}


def read_table(grid: Grid, heading: int, options: Mapping[str, str], found: Found) -> None:
    head = grid.lines[heading]
    every = _with_values(columns_of(head), options.get("values", ""), head.place)
    columns = chosen(every, head.place)
    numeric = [one for one in columns if one.holds in _SUBJECTS]
    if unused := [f"`{one.heading}`" for one in every if one.heading and one not in columns]:
        found.notes.append(f"columns left out: {', '.join(unused)[:300]}.")
    if not options.get("unit") and not any(one.unit or one.holds == "unit" for one in columns):
        _refuse_unit_in_title(grid.lines[:heading], numeric)

    body = [line for line in grid.lines[heading + 1 :] if line.cells != head.cells]
    cells = (_split(_at(line, one))[0] for line in body for one in numeric)
    numerals = Numerals(cells, grid.delimiter, options.get("decimal", ""))
    width = max(one.at for one in every if one.heading) + 1
    skipped: list[str] = []
    above: dict[str, str] = {}
    for line in body:
        if sum(cell != "" for cell in line.cells) == 1 or str(line.cells[0]).startswith("#"):
            skipped.append(line.place)  # a remark
            continue
        overflow = (str(cell) for cell in line.cells[width : len(head.cells)])
        if grid.delimiter and (
            any(line.cells[len(head.cells) :]) or any(map(str.isdigit, overflow))
        ):
            raise Unreadable(
                "this row has more cells than the heading. Put quotes around a number or name "
                f"that holds `{grid.delimiter}`.",
                line.place,
            )
        names = above = _names(line, columns, above)
        is_sum = any(folded(str(cell)) in _SUMS for cell in line.cells[:1])
        entries = [] if is_sum else list(_entries(line, names, numeric, numerals, options))
        skipped += [line.place] * (not entries)
        for entry in entries:
            found.add(entry)
    if skipped:
        found.warnings.append(f"no result was taken from {listed(skipped)}.")


def _at(line: Line, one: Column) -> Cell:
    return line.cells[one.at] if one.at < len(line.cells) else ""


def _split(cell: Cell) -> tuple[Cell, str]:
    """Splits `12.5 us` into its number and its unit."""
    match = _WITH_UNIT.fullmatch(cell[:80]) if isinstance(cell, str) else None
    return (match[1], unit) if match and (unit := known_unit(match[2])) else (cell, "")


def _with_values(columns: list[Column], values: str, place: str) -> list[Column]:
    """Columns such as `keygen` or `cycles` do not say what they hold, so --values must."""
    if any(one.holds in ("median", "mean") for one in columns):
        return columns
    vague = [one for one in columns if not one.holds and (one.operation or one.unit)]
    if any(one.holds in _SUBJECTS and _SUBJECTS[one.holds] != "summary" for one in columns):
        return [
            replace(one, holds="") if one.holds in NUMBERS["summary"].values() else one
            for one in columns
        ]
    if not vague:
        raise Unreadable(
            "it has no column `median` or `mean`. Give a column one of those names.", place
        )
    if not values:
        raise Unreadable(
            f"it does not say what the numbers under `{vague[0].heading}` are. Give --values "
            "median, --values mean or, for ratios of costs, --values A_over_B.",
            place,
        )
    meant = column(0, values)
    return [replace(c, holds=meant.holds, pair=meant.pair) if c in vague else c for c in columns]


def _refuse_unit_in_title(titles: list[Line], numeric: list[Column]) -> None:
    if not any(one.holds in COSTS for one in numeric):
        return
    for line in titles:
        for word in _UNIT_IN_A_TITLE.findall(" ".join(map(str, line.cells))):
            if known_unit(word) not in (None, "cycles"):
                raise Unreadable(
                    f"the title mentions `{word}`, and no column gives a unit. Say which it is, "
                    "with --unit.",
                    line.place,
                )


def _names(line: Line, columns: list[Column], above: Mapping[str, str]) -> dict[str, str]:
    """Empty cells at the start of a row repeat those above, as merged cells do."""
    first = next(at for at, cell in enumerate(line.cells) if cell != "")
    names = {}
    for one in columns:
        if one.holds in NAMES.values():
            cell = _at(line, one)
            text = cell if isinstance(cell, str) else f"{cell:.15g}"
            names[one.holds] = above.get(one.holds, "") if one.at < first else text
    return names


def _unit(text: str, place: str) -> str:
    if text and not known_unit(text):
        raise Unreadable(f"unknown unit `{text[:40]}`. Choose from: {UNIT_CHOICES}.", place)
    return known_unit(text) or ""


def _entries(
    line: Line,
    names: Mapping[str, str],
    numeric: list[Column],
    numerals: Numerals,
    options: Mapping[str, str],
) -> Iterator[Entry]:
    rows: dict[tuple[Subject, str, tuple[str, str] | None], dict[str, float]] = {}
    units: set[str] = set()
    for one in numeric:
        cell, unit = _split(_at(line, one))
        if is_absent(cell):
            continue
        subject, scale = _SUBJECTS[one.holds], 1.0
        counts = subject == "sizes" or one.holds == "samples"
        if one.holds in COSTS:
            unit = unit or one.unit or _unit(names.get("unit", ""), line.place)
            unit = unit or options.get("unit", "")
            counts = unit in ("", "cycles", "ticks")
            unit, scale = base_unit(unit)
            units.add(unit)
        number = numerals.read(cell, f"{line.place}, `{one.heading}`", counts=counts)
        own = rows.setdefault((subject, one.operation, one.pair), {})
        own[one.holds] = float(f"{number * scale:.15g}")
    if len(units - {""}) > 1:
        raise Unreadable(f"this row mixes {' and '.join(sorted(units - {''}))}.", line.place)
    for (subject, operation, pair), values in rows.items():
        if subject != "summary" or values.keys() & {"median", "mean"}:
            named = {**names, **dict(zip(("baseline", "variant"), pair or (), strict=False))}
            named["operation"] = operation or names.get("operation", "")
            yield _entry(subject, line.place, values, named, max(units, default=""))


def _entry(
    subject: Subject, place: str, values: dict[str, float], names: Mapping[str, str], unit: str
) -> Entry:
    for needed in _NEEDED.get(subject, ()):
        if not names.get(needed):
            raise Unreadable(f"this row has no `{needed}`. Add it in a column of that name.", place)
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
    )
