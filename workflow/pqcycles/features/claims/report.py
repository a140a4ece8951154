"""The table and the paper's section that say which of a study's claims hold."""

from collections.abc import Iterator

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import records
from pqcycles.features.claims import wording as claim_words
from pqcycles.features.claims.tables import NOISY_MARGIN, noisy_margin
from pqcycles.report.document import Block, Column, Section, Table
from pqcycles.report.parts import ReportParts
from pqcycles.util import numbers


def _claims(analysis: Analysis) -> list[claim_words.Row]:
    claims = analysis.tables.get("claims")
    return [] if claims is None else list(claims.to_dict("records"))


def _sources(claims: list[claim_words.Row]) -> dict[str, str]:
    """A letter or number for each, which is shorter than its name on every row."""
    names = dict.fromkeys(claim["published"] for claim in claims if claim["published"])
    return {name: f"P{number}" for number, name in enumerate(names, start=1)}


def claim_tables(analysis: Analysis) -> Iterator[Table]:
    if not (claims := _claims(analysis)):
        return
    sources = _sources(claims)
    yield Table(
        "claims",
        "The claims, with the least and greatest ratio among each one's cases, and the reach of "
        "their 95% intervals. tables/claim_cases.csv has every case."
        + "".join(f" {mark}: {name}." for name, mark in sources.items()),
        [Column("", numeric=True), *map(Column, ("Claim", "Measured", "Verdict", "Why"))],
        [
            [
                str(claim["claim"]),
                claim["statement"] + (f" ({sources[by]})" if (by := claim["published"]) else ""),
                claim_words.measured(claim),
                claim["verdict"],
                claim["reason"],
            ]
            for claim in claims
        ],
    )


def claim_sections(analysis: Analysis) -> Iterator[Section]:
    if not (claims := _claims(analysis)):
        return
    own = [claim for claim in claims if not claim["published"]]
    published = [claim for claim in claims if claim["published"]]
    cases = records(analysis.tables["claim_cases"])
    run = analysis.run
    noisy = any(
        is_noisy(case) and noisy_margin(run.claims[case["claim"] - 1], run.method) for case in cases
    )
    sentences = [
        f"Of the study's own {numbers.plural(len(own), 'claim')}, {claim_words.tally(own)}."
        * bool(own),
        f"Of {numbers.plural(len(published), 'published claim')}, {claim_words.tally(published)} "
        "here. Those were made of other machines, and perhaps of other code, so one that fails "
        "does not carry over to this setting, and need not have been wrong." * bool(published),
        "A claim holds if the interval of every case lies in its range, fails if that of any case "
        "lies outside it, and is otherwise unclear.",
        "Where a noisy case keeps disturbed samples, its interval is first widened by "
        f"{NOISY_MARGIN:.0%} each way." * noisy,
        "A case that rests on an upper bound is unclear, and is not among the measured ratios."
        * any(map(is_bound, cases)),
    ]
    blocks: list[Block] = [" ".join(filter(None, sentences)), *claim_tables(analysis)]
    yield Section("Claims", blocks)


REPORT = ReportParts(tables=[claim_tables], sections=[claim_sections])
