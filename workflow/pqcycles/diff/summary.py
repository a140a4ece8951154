"""The first sentences of a diff. Its first word is the answer."""

from pqcycles.diff.identity import Identity
from pqcycles.diff.result import Diff
from pqcycles.exchange.compare.report.summary import tally
from pqcycles.report.prose import prose_of

_WORDS = prose_of(__file__, tally=tally)


def summary(result: Diff, identity: Identity) -> str:
    return _WORDS.summary(_first_word(result), result, identity)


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
