"""A run's claims in the terminal."""

from collections.abc import Sequence

from pqcycles.features.claims import wording as claim_words
from pqcycles.report.cost_wording import (
    statistic_name,
)
from pqcycles.report.terminal import Line, Stored

_STYLES = {"holds": "green", "fails": "red", "unclear": "yellow"}


def claim_lines(claims: Sequence[claim_words.Row]) -> list[Line]:
    if not claims:
        return []
    lines = [Line(text, "bold") for text in [claim_words.closeness(claims)] if text]
    statistics = {claim.get("statistic") or "" for claim in claims} - {""}
    alike = (
        f" Timed costs are by the {statistic_name(min(statistics))}."
        if len(statistics) == 1
        else ""
    )
    lines.append(Line(f"Claims: {claim_words.tally(claims)}.{alike}", None if lines else "bold"))
    source = ""
    for claim in claims:
        if source != (source := claim["published"]):
            lines.append(Line(f" Published by {source}:" if source else " The study's own:"))
        found = claim_words.measured(claim) if claim["lowest"] else claim["reason"]
        if claim.get("statistic") and not alike:
            found += f", by the {statistic_name(claim['statistic'])}"
        line = f"{claim['claim']:>3} {claim['verdict']:<7} {claim['statement']}: {found}"
        lines.append(Line(line, _STYLES[claim["verdict"]]))
    return lines


def _summary(stored: Stored) -> list[Line]:
    return claim_lines(stored.tables["claims"] if stored.run.claims else [])


TERMINAL = _summary
