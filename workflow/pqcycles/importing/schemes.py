"""Names the schemes that a file leaves to --scheme."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

from pqcycles.importing.entries import Entry, Found, NotUnderstood, Unreadable, tidy
from pqcycles.importing.parameter_sets import are_other_sets
from pqcycles.util.numbers import listed


def name_schemes(found: Found, option: str, others: Sequence[Entry]) -> None:
    """A mere number is no name. `others` are the entries of all files."""

    def is_nameless(entry: Entry) -> bool:
        return not entry.scheme or (not found.stored and not any(map(str.isalpha, entry.scheme)))

    if not (nameless := list(filter(is_nameless, found.entries))):
        found.states("scheme", [entry.scheme for entry in found.entries])
        return
    given = [tidy(name) for name in option.split(",")] if option else []
    # A log's sets end where an operation comes again, or else where other text interrupts it.
    sets = {(entry.scheme, entry.position): entry.likely_scheme for entry in nameless}
    parts = dict.fromkeys((entry.scheme, entry.part) for entry in nameless)
    by_part = len(sets) != len(given) == len(parts) > 1 and not found.stored
    names = given if by_part else _names(found, list(sets.values()), given)
    if not names and _all_among(nameless, [entry for entry in others if entry.scheme]):
        found.repeated += [entry.place for entry in nameless]
        found.entries = [entry for entry in found.entries if entry.scheme]
        return
    named = dict(
        zip(parts if by_part else sets, names or _numbered(found, sets, given), strict=True)
    )
    found.entries = [
        replace(e, scheme=named[e.scheme, e.part if by_part else e.position])
        if is_nameless(e)
        else e
        for e in found.entries
    ]


def _names(found: Found, mentioned: list[str], given: list[str]) -> list[str]:
    """Those of --scheme if it has one for each set, or else those that the log mentions."""
    if found.stored and len(mentioned) == 1 and given:
        return [",".join(given)]
    if len(given) == len(mentioned) and all(given):
        for ours, own in zip(given, mentioned, strict=True):
            if are_other_sets(ours, own):
                found.doubt(f"it names {own}, which --scheme {ours} contradicts. Correct that.", "")
        return given
    if not all(mentioned) or given[1:]:
        return []
    if given and len(set(mentioned)) == 1:
        return given * len(mentioned)
    found.states("scheme", mentioned)
    return mentioned


def _all_among(entries: Sequence[Entry], named: Sequence[Entry]) -> bool:
    """Whether every entry is a rounded repeat of one of `named`."""
    means = sorted(entry.values["mean"] for entry in named if entry.rounding)
    return all(
        entry.rounding
        and bisect(means, entry.values["mean"] * (1 - entry.rounding))
        < bisect(means, entry.values["mean"] * (1 + entry.rounding))
        for entry in entries
    )


def _numbered(found: Found, sets: dict[tuple[str, int], str], given: list[str]) -> list[str]:
    """Refuses a new import. A stored run must still open, so its sets are numbered."""
    problem = "it does not name its scheme. Give it with --scheme, such as --scheme ML-KEM-768."
    if len(sets) > 1:
        starts = {(e.scheme, e.position): e.scheme or e.place for e in reversed(found.entries)}
        known = f" ({listed((starts[own] for own in sets), 12)})"
        problem = (
            f"it does not name its {len(sets)} schemes{known}. Give them in order, as in --scheme "
            "ML-KEM-512,ML-KEM-768, and repeat a name for another run of one scheme."
        )
    elif given:
        problem = f"it shows one scheme, and --scheme names {len(given)}. Give one name."
    if not found.stored:
        raise Unreadable(problem) if given or len(sets) > 1 else NotUnderstood(problem)
    found.warnings.append(f"{problem} Until it is imported again, they are numbered.")
    return [f"{found.name} set {number}" for number in range(1, len(sets) + 1)]
