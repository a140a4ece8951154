"""The one rule for a result that comes twice: it never replaces the first, nor is pooled with it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from pqcycles.importing.entries import Entry, Found
from pqcycles.util.errors import BadInput

MAX_REPEATS = 50


def agree(one: Entry, other: Entry) -> bool:
    tolerance = max(one.rounding, other.rounding, 1e-9)
    shared = one.values.keys() & other.values.keys()
    return all(math.isclose(one.values[k], other.values[k], rel_tol=tolerance) for k in shared)


def numbered(sourced: Iterable[tuple[str, Entry]], warnings: list[str]) -> list[Entry]:
    """The same numbers count once. Other numbers become `variant#2`."""
    kept: dict[tuple[object, ...], Entry] = {}
    firsts: dict[tuple[str, int], Entry] = {}
    for file, entry in sourced:
        for number in count(1):
            own = entry if number == 1 else replace(entry, variant=f"{entry.variant}#{number}")
            if agree(earlier := kept.setdefault(own.key, own), own):
                kept[own.key] = replace(earlier, values={**own.values, **earlier.values})
                break
            if number == MAX_REPEATS:
                raise BadInput(
                    f"{file}, {entry.place}: {entry.scheme} is measured more than the limit of "
                    f"{MAX_REPEATS} times. Import fewer runs, or name them with --variant."
                )
        if number > 1:
            firsts.setdefault((file, number), own)
    warnings += [
        f"{file}, {own.place}: this repeats a measurement. Nothing is pooled, so it becomes the "
        f"variant {own.variant}. To name the runs, import each with its --variant or --machine."
        for (file, _), own in firsts.items()
    ]
    return list(kept.values())


def tell_tables_apart(found: Found) -> None:
    """Where a file's tables repeat results, their titles are better names than numbers."""
    first: dict[object, Entry] = {}
    tabled = (entry for entry in found.entries if entry.title and entry.subject == "summary")
    pairs = ((first.setdefault((e.key, e.unit, c), e), e) for e in tabled for c in e.values)
    if all(one.part == other.part or agree(one, other) for one, other in pairs):
        return
    titles = {entry.part: entry.title for entry in found.entries}
    if len(set(titles.values())) < len(titles):
        titles = {part: f"{title} {part + 1}" for part, title in titles.items()}
    if any(entry.scheme for entry in found.entries):
        found.notes.append("its tables repeat results, so each is a variant named by its title.")
    found.entries = [
        replace(entry, variant=f"{entry.variant} {titles[entry.part]}".strip())
        if entry.scheme and entry.subject == "summary"
        else replace(entry, position=entry.part)
        for entry in found.entries
    ]
