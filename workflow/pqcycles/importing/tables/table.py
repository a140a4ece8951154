"""Reads one table: chooses its columns and its unit, and goes through its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pqcycles.importing.entries import COSTS, Entry, Found, NotUnderstood, Unreadable, quoted
from pqcycles.importing.repeats import agree
from pqcycles.importing.tables.delimited import SPACED, under_headings
from pqcycles.importing.tables.grid import Line
from pqcycles.importing.tables.headings import NUMBERS, Column, chosen, column, columns_of
from pqcycles.importing.tables.numerals import Numerals
from pqcycles.importing.tables.rows import (
    SUBJECTS,
    RowReader,
    cell_at,
    is_struck,
    names_in,
    split_unit,
)
from pqcycles.importing.tables.sections import Section
from pqcycles.importing.tables.stated_units import Stated, stated_scale, stated_unit
from pqcycles.importing.tables.trials import Trial, pooled
from pqcycles.importing.vocabulary import RATE, base_unit
from pqcycles.model.names import folded
from pqcycles.util.numbers import listed

_SUMS = {"total", "totals", "sum", "average", "mean", "geomean", "geometricmean"}


@dataclass(frozen=True)
class File:
    """What the tables of one file or sheet share."""

    delimiter: str
    remarks: Sequence[Line]
    decimal_marks: set[str] = field(default_factory=set)


def read_table(section: Section, file: File, found: Found) -> Iterator[Entry]:
    """Notes and warnings go to `found`."""
    head, options, option = section.heading, found.options, found.options.get("unit", "")
    every = _with_benchmarks(columns_of(head)) if "names" in options else columns_of(head)
    has_trials = any(one.holds == "trial" for one in every)
    single_calls = has_trials and not any(one.holds in COSTS for one in every)
    values = options.get("values") or ("mean" if single_calls else "")
    columns = chosen(_with_values(every, values, head.place, found), head.place, option)
    used = {one.at for one in columns}
    if unused := [one for one in every if one.heading and one.at not in used]:
        headings = quoted((one.heading for one in unused), 20)
        found.notes.append(f"columns left out: {headings}. To read one, give --columns.")

    rows = list(_placed_rows(section, file.delimiter, found))
    numeric = [one for one in columns if one.holds in SUBJECTS]
    cells = [(one, *split_unit(cell_at(line, one))) for line in rows for one in numeric]
    unit, scale = Stated(), Stated()
    if any(one.holds in COSTS for one in numeric):
        scale = stated_scale(section, file.remarks, option, found)
    if not any(one.holds == "unit" for one in columns) and any(
        one.holds in COSTS and cell != "" and not own and one.unit in ("", "ops")
        for one, cell, own in cells
    ):
        unit = stated_unit(section, file.remarks, option, found)
    if unit.unit:
        found.notes.append(f"the unit {unit.unit} is taken from {unit.place}.")
    if scale.place:
        found.notes.append(f"counts are multiplied by {scale.scale:,.0f}, as {scale.place} says.")
    numerals = Numerals(
        (cell for _, cell, _ in cells),
        file.delimiter,
        options.get("decimal", ""),
        file.decimal_marks,
    )
    reader = RowReader(numeric, numerals, unit.unit, scale.scale, found)

    trials = list(_trials(rows, columns, unused, reader, found))
    if has_trials:
        return pooled(trials, single_calls=single_calls and not options.get("values"))
    return (entry for _, entry in trials)


def _with_benchmarks(columns: list[Column]) -> list[Column]:
    """--names splits the one column that has both the scheme and the operation in it."""
    naming = [one for one in columns if one.holds in ("scheme", "operation")]
    return [replace(one, holds="benchmark") if [one] == naming else one for one in columns]


def _trials(
    rows: list[Line], columns: list[Column], unused: list[Column], reader: RowReader, found: Found
) -> Iterator[Trial]:
    names: dict[str, str] = {}
    first: dict[object, tuple[Line, Entry]] = {}
    results: dict[object, list[Line]] = {}
    for line in rows:
        names = names_in(line, columns, names)
        trial, supplied = names.get("trial", ""), {"operation": found.options.get("operation", "")}
        is_sum = folded(str(line.cells[0])) in _SUMS or folded(trial) in _SUMS
        if is_sum or names.get("operation", "").isdigit() or any(map(is_struck, names.values())):
            continue
        for entry in reader.entries(line, supplied | names):
            above, earlier = first.setdefault((entry.key, entry.unit, trial), (line, entry))
            differing = (c.heading for c in unused if cell_at(line, c) != cell_at(above, c))
            if not agree(earlier, entry) and not found.stored and (headings := quoted(differing)):
                problem = f"only {headings} can tell this row from {above.place}."
                raise NotUnderstood(problem, line.place)
            results.setdefault((entry.key, entry.unit), []).append(line)
            yield trial, entry
    for lines in results.values() if "trial" in names and not found.stored else ():
        if headings := quoted(one.heading for one in unused if _tells_apart(one, lines)):
            problem = f"{headings} may tell these trials apart, so they are not pooled."
            raise NotUnderstood(problem, lines[0].place)
    if struck := [line.place for line in rows if any(map(is_struck, line.cells))]:
        found.notes.append(f"what is struck out in {listed(struck)} is left out.")


def _tells_apart(one: Column, trials: list[Line]) -> bool:
    """A few different words, unlike a number, a time or an identifier for each trial."""
    words = {cell for line in trials if (cell := str(cell_at(line, one)))[:1].isalpha()}
    return 1 < len(words) <= max(2, len(trials) // 2)


def _placed_rows(section: Section, delimiter: str, found: Found) -> Iterator[Line]:
    head = section.heading
    width = max(at for at, cell in enumerate(head.cells) if cell != "") + 1
    for line in section.rows:
        overflow = (str(cell) for cell in line.cells[width : len(head.cells)])
        if delimiter and (any(line.cells[len(head.cells) :]) or any(map(str.isdigit, overflow))):
            raise Unreadable(
                "this row has more cells than the heading. Put quotes around a number or name "
                f"that holds `{delimiter}`.",
                line.place,
            )
        is_short = delimiter == SPACED and len(line.cells) < width
        if not is_short and (placed := under_headings(line, head)):
            yield placed
        else:
            found.doubt(
                "this row has fewer cells than the heading, and does not show which are empty, so "
                "it cannot be read. Write - in each empty cell.",
                line.place,
            )


def _with_values(columns: list[Column], values: str, place: str, found: Found) -> list[Column]:
    """Columns such as `keygen` or `cycles` do not say what they hold, so --values must."""
    if stated := [one.holds for one in columns if one.holds in ("median", "mean")]:
        found.states("values", stated)
        return columns
    vague = [one for one in columns if not one.holds and (one.operation or one.unit)]
    meant = column(0, values)
    if not values and (rates := [one for one in vague if one.unit == RATE]):
        vague, meant = rates, column(0, "mean")  # calls divided by their time
    has_others = any(SUBJECTS.get(one.holds, "summary") != "summary" for one in columns)
    if has_others and not (vague and meant.holds in COSTS):
        if timed := [one.heading for one in vague if base_unit(one.unit)[0]]:
            found.warnings.append(f"`{timed[0]}` is read only with --values median or mean.")
        summary = NUMBERS["summary"].values()
        return [replace(one, holds="") if one.holds in summary else one for one in columns]
    if not vague:
        raise NotUnderstood("it has no column `median` or `mean`.", place)
    found.states("values", [""])
    if not meant.holds:
        raise NotUnderstood(
            f"it does not say what the numbers under `{vague[0].heading}` are. Give --values "
            "median, --values mean or, for ratios of costs, --values A_over_B.",
            place,
        )
    return [replace(c, holds=meant.holds, pair=meant.pair) if c in vague else c for c in columns]
