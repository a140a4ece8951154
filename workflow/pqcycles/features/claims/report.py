"""The table and the paper's section that say which of a study's claims hold."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.claims import wording as claim_words
from pqcycles.features.claims.keys import QUANTITIES
from pqcycles.features.claims.resolve import covered_schemes
from pqcycles.features.claims.statement import statement
from pqcycles.features.claims.tables import noisy_margin
from pqcycles.model.runfolder.records import ClaimRecord, RunRecord
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.frames import having, unique, where
from pqcycles.report.parts import ReportParts
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import build_table, numeric, text
from pqcycles.report.view import View

_WORDS = prose_of(__file__, tally=claim_words.tally)


def _labelled(claim: ClaimRecord, run: RunRecord) -> str:
    if claim.quantity not in QUANTITIES:  # a later version may have stored another
        return claim.statement
    is_general = not claim.baseline_scheme and claim.schemes == covered_schemes(claim, run)
    return statement(claim, [] if is_general else claim.schemes)


def _table(view: View, claims: pd.DataFrame) -> Table:
    run, cases = view.run, view.tables["claim_cases"]
    sources = unique(having(claims, "published")["published"])
    keys = {name: f"P{number}" for number, name in enumerate(sources, start=1)}

    def stated(row: Row) -> str:
        words = _labelled(run.claims[row["claim"] - 1], run)
        return f"{words} ({keys[row['published']]})" if row["published"] else words

    noisy = where(cases, quality="noisy")["claim"]
    margin = max((noisy_margin(run.claims[number - 1], run.method) for number in noisy), default=0)
    cells = [numeric("", "claim"), text("Claim", stated), text("Measured", claim_words.measured)]
    cells += [numeric("Off by", claim_words.furthest), text("Verdict"), text("Why", "reason")]
    return build_table("claims", _WORDS.caption(view, cases, keys, margin), claims, cells)


def claim_sections(view: View) -> Iterator[Section]:
    """They belong in the body only if the study claims nothing itself, and so is a replication."""
    if (claims := view.table("claims")).empty:
        return
    own, published = each_row(where(claims, published="")), each_row(having(claims, "published"))
    authors = unique(row["published"].partition(",")[0] for row in published)  # "A, on a Xeon"
    blocks: list[Block] = [_WORDS.verdicts(own, published, authors), _table(view, claims)]
    answer = [claim_words.closeness(published)]
    yield Section("Claims", blocks, answer=answer, part="appendix" if own else "replication")


REPORT = ReportParts(sections=[claim_sections])
