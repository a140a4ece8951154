"""The table and the paper's section that say which of a study's claims hold."""

from collections.abc import Iterator

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.claims import wording as claim_words
from pqcycles.features.claims.tables import NOISY_MARGIN, noisy_margin
from pqcycles.report import caveats
from pqcycles.report.cost_wording import (
    cost_name,
)
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.frames import having, table_of, unique, where
from pqcycles.report.parts import ReportParts
from pqcycles.report.table_builder import build_table, numeric, text
from pqcycles.report.view import view_of
from pqcycles.util.numbers import plural
from pqcycles.wording.citations import cite_author


def claim_tables(analysis: Analysis) -> Iterator[Table]:
    if (claims := table_of(analysis, "claims")).empty:
        return
    sources = unique(having(claims, "published")["published"])
    keys = {name: f"P{number}" for number, name in enumerate(sources, start=1)}

    def statement(row: Row) -> str:
        source = keys.get(row["published"])
        return f"{row['statement']} ({source})" if source else str(row["statement"])

    caption = (
        "The claims, with the lowest and highest ratio among the cases of each, and the range of "
        "their 95% intervals. \u2018Off by\u2019 is how far the worst case lies outside the claim's "
        "range. tables/claim_cases.csv has every case."
    )
    if costs := cost_name(each_row(analysis.tables["claim_cases"])):
        caption += f" A timed cost is the {costs}."
    caption += "".join(f" {key}: {name}." for name, key in keys.items())
    cells = [numeric("", "claim"), text("Claim", statement), text("Measured", claim_words.measured)]
    cells += [numeric("Off by", claim_words.furthest), text("Verdict"), text("Why", "reason")]
    yield build_table("claims", caption, claims, cells)


def _cited(source: str) -> str:
    """`source` is as in "Neuwirth, on a Xeon"."""
    author, comma, rest = source.partition(",")
    return author + cite_author(author) + comma + rest


def claim_sections(analysis: Analysis) -> Iterator[Section]:
    if (claims := table_of(analysis, "claims")).empty:
        return
    run, cases = analysis.run, analysis.tables["claim_cases"]
    published = having(claims, "published")
    own = claims.drop(published.index)
    noisy = where(cases, quality="noisy")["claim"]
    widened = any(noisy_margin(run.claims[number - 1], run.method) for number in noisy)
    own_tally, published_tally = (claim_words.tally(each_row(rows)) for rows in (own, published))
    closeness = claim_words.closeness(each_row(claims))
    view = view_of(analysis)
    sources = "; ".join(map(_cited, unique(published["published"])))
    sentences = [
        closeness,
        f"The claims are by {sources}; we measured on {view.where(view.costs)}."
        if closeness and not view.costs.empty
        else "",
        f"Of the study's own {plural(len(own), 'claim')}, {own_tally}." * bool(own_tally),
        f"Taken exactly, of {plural(len(published), 'published claim')}, {published_tally} here."
        * bool(published_tally),
        "Such claims were made for other machines, and perhaps for other code. A claim that fails "
        "does not carry over to this setting, but may have been right in its own."
        * (not where(published, verdict="fails").empty),
        "A claim holds if the interval of every case lies in its range, fails if that of any case "
        "lies outside it, and is otherwise unclear.",
        "Where a noisy case keeps disturbed samples, its interval is first widened by "
        f"{NOISY_MARGIN:.0%} each way." * widened,
        "A case that rests on an upper bound is unclear, and is not among the measured ratios."
        * caveats.any_bound(cases),
    ]
    blocks: list[Block] = [" ".join(filter(None, sentences)), *claim_tables(analysis)]
    yield Section("Claims", blocks, answer=[closeness], part="replication")


REPORT = ReportParts(tables=[claim_tables], sections=[claim_sections])
