"""Fills in what a file leaves to the options: its schemes, and the statistic of its costs."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

from pqcycles.importing.entries import UNSTATED, Entry, tidy
from pqcycles.importing.recognise import Reading
from pqcycles.importing.tables.headings import column
from pqcycles.util.errors import BadInput


def _all_among(entries: Sequence[Entry], named: Sequence[Entry]) -> bool:
    """Whether every entry is a rounded repeat of one of `named`."""
    means = sorted(entry.values["mean"] for entry in named if entry.rounding)
    return all(
        entry.rounding
        and bisect(means, entry.values["mean"] * (1 - entry.rounding))
        < bisect(means, entry.values["mean"] * (1 + entry.rounding))
        for entry in entries
    )


def _names_of_sets(reading: Reading, nameless: Sequence[Entry]) -> list[str] | None:
    """By position: those of --scheme if it has one for each, or else those that the log mentions."""
    likely = {entry.position: entry.likely_scheme for entry in nameless}
    mentioned = [likely.get(position, "") for position in range(max(likely) + 1)]
    given = reading.options.get("scheme", "")
    names = [tidy(name) for name in given.split(",")] if mentioned[1:] else [given]
    if len(names) == len(mentioned) and all(names):
        return names
    if all(mentioned) and len(names) == 1:
        return names * len(mentioned) if given and len(set(mentioned)) == 1 else mentioned
    return None


def with_schemes(reading: Reading, others: Sequence[Reading]) -> list[Entry]:
    """Returns the entries with their schemes, without those that another file repeats by name."""
    entries = reading.found.entries
    if not (nameless := [entry for entry in entries if not entry.scheme]):
        return entries
    if not (names := _names_of_sets(reading, nameless)):
        alike = (other for other in others if other.format is reading.format)
        if _all_among(nameless, [e for other in alike for e in other.found.entries if e.scheme]):
            return [entry for entry in entries if entry.scheme]
        names = _stand_in_names(reading, nameless)
    return [e if e.scheme else replace(e, scheme=names[e.position]) for e in entries]


def _stand_in_names(reading: Reading, nameless: Sequence[Entry]) -> list[str]:
    """Refuses a new import. A stored run must still open, so its sets are numbered."""
    wanted = max(entry.position for entry in nameless) + 1
    place = f", {nameless[0].place}" * (len(nameless) < len(reading.found.entries) and wanted == 1)
    problem = "it does not name its scheme. Give it with --scheme, such as --scheme ML-KEM-768."
    if wanted > 1:
        problem = (
            f"it does not name its {wanted} schemes. Give them in order, as in --scheme "
            "ML-KEM-512,ML-KEM-768, and repeat a name for another run of one scheme."
        )
        if any(entry.rounding for entry in nameless):
            problem += " Or import the standard error of the same run with it."
    if not reading.found.stored:
        raise BadInput(f"{reading.name}{place}: {problem}")
    reading.found.warnings.append(f"{problem} Until it is imported again, they are numbered.")
    return [f"{reading.name} set {number}" for number in range(1, wanted + 1)]


def with_statistic(entry: Entry, reading: Reading) -> Entry:
    if UNSTATED not in entry.values:
        return entry
    statistic = column(0, reading.options.get("values", "")).holds
    if statistic not in ("median", "mean"):
        raise BadInput(
            f"{reading.name}: it does not say what its numbers are. Give --values median or "
            "--values mean."
        )
    return replace(entry, values={statistic: entry.values[UNSTATED]})
