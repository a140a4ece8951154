"""Reduces a table with one row per trial to statistics."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pqcycles.importing.entries import Entry, statistics_of
from pqcycles.util.grouping import grouped

Trial = tuple[str, Entry]  # its number, and its result


def pooled(trials: list[Trial], *, single_calls: bool) -> Iterator[Entry]:
    """Unless the rows are `single_calls`, a result with only one trial stays as it is."""
    seen: Counter[object] = Counter()

    def run_of(trial: Trial) -> object:
        """A trial's number that comes again belongs to another run."""
        key = trial[1].key, trial[1].unit
        seen[key, trial[0]] += 1
        return key, seen[key, trial[0]]

    for own in grouped(trials, run_of).values():
        entries = [entry for _, entry in own]
        has_one_cost = all(len(e.values.keys() - {"samples"}) == 1 for e in entries)
        if entries[0].subject != "summary" or not has_one_cost or not (single_calls or own[1:]):
            yield from entries
            continue
        samples = [e.values.get("mean", e.values.get("median", 0)) for e in entries]
        lines = [place for entry in entries for place in entry.lines]
        yield replace(entries[0], values=statistics_of(samples), samples=samples, lines=lines)
