"""A run's claims in the terminal."""

from collections.abc import Iterator, Sequence

from pqcycles.features.claims import wording as claim_words
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.terminal import Line, Stored

_STYLES = {"holds": "green", "fails": "red", "unclear": "yellow"}
_MOST_DOUBTED = 3  # of the study's own claims, after a run


def _claim_line(claim: claim_words.Row, *, with_statistic: bool) -> Line:
    found = claim_words.measured(claim) if claim["lowest"] else claim["reason"]
    if with_statistic and claim.get("statistic"):
        found += f", by the {statistic_name(claim['statistic'])}"
    line = f"{claim['claim']:>3} {claim['verdict']:<7} {claim['statement']}: {found}"
    return Line(line, _STYLES[claim["verdict"]])


def claim_lines(claims: Sequence[claim_words.Row]) -> list[Line]:
    """Every claim, under its source."""
    if not claims:
        return []
    lines = [Line(text, "bold") for text in [claim_words.closeness(claims)] if text]
    statistics = {claim.get("statistic") or "" for claim in claims} - {""}
    tally = f"Claims: {claim_words.tally(claims)}."
    if len(statistics) == 1:
        tally += f" Timed costs are by the {statistic_name(min(statistics))}."
    lines.append(Line(tally, None if lines else "bold"))
    source = ""
    for claim in claims:
        if source != (source := claim["published"]):
            lines.append(Line(f" Published by {source}:" if source else " The study's own:"))
        lines.append(_claim_line(claim, with_statistic=len(statistics) > 1))
    return lines


def _summary(stored: Stored) -> Iterator[Line]:
    if not stored.run.claims:
        return
    claims = stored.tables["claims"]
    own = [claim for claim in claims if not claim["published"]]
    kinds = {"The study's claims": own, "Published claims": [c for c in claims if c["published"]]}
    tallies = [f"{kind}: {claim_words.tally(rows)}." for kind, rows in kinds.items() if rows]
    yield Line(f"{' '.join(tallies)} See tables/claims.md.")
    doubted = [c for verdict in ("fails", "unclear") for c in own if c["verdict"] == verdict]
    yield from (_claim_line(claim, with_statistic=False) for claim in doubted[:_MOST_DOUBTED])


TERMINAL = _summary
