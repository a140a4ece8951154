"""A run's claims in the terminal."""

from collections.abc import Sequence

from pqcycles.features.claims import wording as claim_words

_STYLES = {"holds": "green", "fails": "red", "unclear": "yellow"}


def claim_lines(claims: Sequence[claim_words.Row]) -> list[tuple[str, str | None]]:
    """Each line, with its style."""
    if not claims:
        return []
    lines: list[tuple[str, str | None]] = [(f"Claims: {claim_words.tally(claims)}.", "bold")]
    source = ""
    for claim in claims:
        if source != (source := claim["published"]):
            lines.append((f" Published by {source}:" if source else " The study's own:", None))
        found = claim_words.measured(claim) if claim["lowest"] else claim["reason"]
        line = f"{claim['claim']:>3} {claim['verdict']:<7} {claim['statement']}: {found}"
        lines.append((line, _STYLES[claim["verdict"]]))
    return lines
