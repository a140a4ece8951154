"""Reduces a table with one row per trial to statistics."""

from collections.abc import Iterator
from dataclasses import replace

from pqcycles.importing.entries import Entry, Unreadable, statistics_of
from pqcycles.importing.vocabulary import known_operation
from pqcycles.model.names import folded
from pqcycles.util.grouping import grouped

Trial = tuple[str, Entry]  # its number, and its result


def pooled(trials: list[Trial], *, single_calls: bool) -> Iterator[Entry]:
    """Unless the rows are `single_calls`, a result with only one trial stays as it is."""

    def key(trial: Trial) -> object:
        e = trial[1]
        names = e.scheme, known_operation(e.operation) or e.operation, e.variant, e.machine
        spelled = (name if name.startswith("-") else folded(name) for name in names)  # not flags
        return e.subject, *spelled, e.compiler, e.flags, e.unit

    for own in grouped(trials, key).values():
        entries = [entry for _, entry in own]
        has_one_cost = all(len(e.values.keys() - {"samples"}) == 1 for e in entries)
        if entries[0].subject != "summary" or not has_one_cost or not (single_calls or own[1:]):
            yield from entries
            continue
        _require_distinct(own)
        samples = [e.values.get("mean", e.values.get("median", 0)) for e in entries]
        yield replace(entries[0], values=statistics_of(samples), samples=samples)


def _require_distinct(trials: list[Trial]) -> None:
    """A column that we left out may tell the rows apart, and then they must not be pooled."""
    first: dict[str, Entry] = {}
    for number, entry in trials:
        if first.setdefault(number, entry) is not entry:
            raise Unreadable(
                f"trial `{number[:40]}` is also at {first[number].place}. Tell the rows apart in a "
                "column `variant` or `machine`.",
                entry.place,
            )
