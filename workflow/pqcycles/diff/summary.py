"""The first sentences of a diff. Its first word is the answer."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pqcycles.diff.identity import Identity
from pqcycles.diff.leaks import Finding
from pqcycles.diff.result import Diff
from pqcycles.exchange.compare.report.summary import check_tally
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util.numbers import listed, plural

_VERDICTS = {
    "slower": "rose",
    "faster": "fell",
    "unclear": "could not be told apart",
    "same": f"stayed the same within {SAME_WITHIN:.0%}",
}


def summary(result: Diff, identity: Identity) -> str:
    first, *others = _sentences(result, identity)
    joint = "," if first.startswith("with") else ":"
    rest = (f"{text[0].upper()}{text[1:]}" for text in others)
    return " ".join([f"{_first_word(result)}{joint} {first}", *rest])


def _first_word(result: Diff) -> str:
    if result.is_worse:
        return "Failed"
    if result.suspected:
        return "Suspected"
    if result.tables["ratios"].empty or result.has_gaps or result.is_unclear:
        return "Inconclusive"
    if result.check:
        return "Passed"
    verdicts = set(result.tables["ratios"]["verdict"])
    if {"slower", "faster"} <= verdicts:
        return "Mixed"
    return "Slower" if "slower" in verdicts else "Faster" if "faster" in verdicts else "Unchanged"


def _sentences(result: Diff, identity: Identity) -> Iterator[str]:
    yield from _findings(result.leaks, "new timing leak")
    yield from _findings(result.suspected, "new suspected timing leak")
    yield _costs(result)
    if result.broken:
        yield f"{plural(len(result.broken), 'build')} broke."
    if result.uncompared:
        yield f"{plural(len(result.uncompared), 'build')} could be timed in only one version."
    if result.unchecked:
        yield f"{plural(len(result.unchecked), 'build')} could not be checked for timing leaks."
    if identity.other_outputs:
        yield "the outputs differ for the same coins."
    if 0 < identity.pairs == len(identity.same_code) and not result.uncompared:
        yield "the machine code is identical."


def _findings(found: Sequence[Finding], name: str) -> Iterator[str]:
    if found:
        yield f"{plural(len(found), name)}."
        yield f"a secret reaches {listed((finding.place for finding in found), 3)}."


def _costs(result: Diff) -> str:
    ratios = result.tables["ratios"]
    if ratios.empty:
        return "no cost could be compared."
    if result.check:
        return check_tally(result, result.check)
    counts = Counter(ratios["verdict"])
    parts = [f"{counts[key]:,} {words}" for key, words in _VERDICTS.items() if counts[key]]
    return f"of {plural(len(ratios), 'cost')}, {listed(parts)}."
