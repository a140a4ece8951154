"""Merges the files' rows into those of one run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from pqcycles.importing.entries import Entry
from pqcycles.importing.originals import Original
from pqcycles.importing.repeats import numbered
from pqcycles.importing.rows import MAX_NAME, Rows
from pqcycles.model.names import folded
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed, plural
from pqcycles.wording.notices import Level


@dataclass
class Collected:
    files: list[tuple[str, Rows]]  # each with its name
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def notices(self) -> Iterator[tuple[Level, str]]:
        """Each level and text. Files that share a notice are named together."""
        for name, rows in (file for file in self.files if file[1].left_out):
            lines = plural(len(rows.left_out), "line")
            where = listed(in_ranges(rows.left_out), 15)
            yield "warning", f"{name}: no result was taken from {lines} with numbers: {where}."
        own: list[tuple[Level, str, str]]
        own = [("warning", text, name) for name, rows in self.files for text in rows.warnings]
        own += [("note", text, name) for name, rows in self.files for text in rows.notes]
        for (level, text), alike in grouped(own, lambda notice: notice[:2]).items():
            yield level, f"{listed(name for _, _, name in alike)}: {text}"
        yield from (("warning", text) for text in dict.fromkeys(self.warnings))


def in_ranges(places: Sequence[str]) -> Iterator[str]:
    """Such as `line 3` and `line 7 to 9`, from the `Place`s that a run stores as text."""
    split = enumerate(place.rpartition(" ") for place in places)
    for (word, _), own in groupby(split, lambda n: (n[1][0], int(n[1][2]) - n[0])):
        first, *rest = (number for _, (_, _, number) in own)
        yield f"{word} {first} to {rest[-1]}" if rest else f"{word} {first}"


def collect(originals: Sequence[Original]) -> Collected:
    result = Collected([(Path(own.name).name, own.rows) for own in originals if own.rows])
    files = [name for name, rows in result.files for _ in rows.entries]
    entries = _spelled_alike([entry for _, rows in result.files for entry in rows.entries])
    entries = _split_by_unit(_split_by_flags(entries), result)
    result.entries = numbered(zip(files, entries, strict=True), result.warnings)
    return result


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
    build = attrgetter("machine", "scheme", "compiler", "variant")
    shared = {
        key: set.intersection(*(set(e.flags.split()) for e in own))
        for key, own in grouped(entries, build).items()
        if len({e.flags for e in own}) > 1
    }

    def named(e: Entry) -> Entry:
        if (common := shared.get(build(e))) is None:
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
        sort = e.unit if common[e.machine, e.unit] else statistic + e.unit
        seen = sorts.setdefault(e.machine, [])
        if sort not in seen:
            seen.append(sort)
        if sort == seen[0]:
            return e
        name = f"{e.machine}#{seen.index(sort) + 1}"
        result.warnings.append(
            f"On {e.machine}, {seen[0]} cannot be compared with {sort}. The latter are listed "
            f"under the machine {name}.",
        )
        return replace(e, machine=name)

    return list(map(placed, entries))
