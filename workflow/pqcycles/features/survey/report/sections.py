"""The paper's sections that compare schemes. A study of one small family gets none."""

from collections.abc import Iterator

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.survey.report import findings, tables
from pqcycles.features.survey.report.flag_figure import flag_pairs
from pqcycles.features.survey.report.groups import ComparisonGroup, all_fields, kind_name, surveyed
from pqcycles.features.survey.report.size_figure import fastest_sizes, sized_fields
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.report.imported import given_section
from pqcycles.report.rows import rows_of
from pqcycles.report.table_builder import make_table, where_they_differ
from pqcycles.report.view import MOST_CASES
from pqcycles.util import numbers

_MOST_ANOMALIES_OF_A_KIND = 8


def ranking_headline(analysis: Analysis) -> Iterator[str]:
    """For the abstract: the leaders of the first large field."""
    for field in [field for field in surveyed(analysis) if len(field.schemes) > MOST_CASES][:1]:
        yield f"The {len(field.schemes)} {field.title} rank as follows."
        for name in field.operations:
            yield f"At {findings.leaders(name, field.ranking(name), field.unit, field.statistic)}"


def ranking_sections(analysis: Analysis) -> Iterator[Section]:
    if not (fields := surveyed(analysis)):
        return
    codes = dict.fromkeys(row["symmetric"] for field in fields for row in field.fastest)
    symmetric = {code: str(number) for number, code in enumerate(codes, start=1)}
    blocks: list[Block] = [block for field in fields for block in _overview(field)]
    whose = (
        "Schemes bring different Keccak, AES and SHA-2, which can decide a ranking. The column "
        "\N{LEFT SINGLE QUOTATION MARK}sym.\N{RIGHT SINGLE QUOTATION MARK} says whose each uses: "
        + "; ".join(f"({key}) {code or 'not known'}" for code, key in symmetric.items())
        + "."
    )
    blocks += [Figures("ranking"), whose * any(codes)]
    blocks += [tables.ranking_table(f, name, symmetric) for f in fields for name in f.operations]
    yield Section("Rankings", blocks)


def _overview(field: ComparisonGroup) -> list[Block]:
    levels = sorted({row["level"] for row in field.fastest if (row["level"] or 0) > 0})
    mixed = (
        f" They are at levels {numbers.listed(f'{n:.0f}' for n in levels)}, which the ranks ignore."
    )
    if field.analysis.run.imports:
        mixed = " The ranks ignore levels of security."
    leaders = [
        findings.leaders(name, field.ranking(name), field.unit, field.statistic)
        for name in field.operations
    ]
    return [
        f"The {len(field.schemes)} {field.title} are ranked by the {field.statistic} of each one's "
        f"fastest build.{mixed * (len(levels) > 1)} {findings.winning_builds(field)}".strip(),
        Bullets(leaders),
    ]


def size_sections(analysis: Analysis) -> Iterator[Section]:
    fronts: list[Block] = []
    for field in surveyed(analysis):
        if sentences := findings.fronts(field.rows("pareto")):
            fronts += [
                f"Of the {field.title}, these are on the Pareto front: no other at their level is "
                "as small on the wire and clearly faster. Broken and classical schemes do not count.",
                Bullets(sentences),
            ]
    yield Section("Cost against size", [*fronts, Figures("pareto")])
    fields = sized_fields(analysis)
    extremes = [findings.size_extremes(kind_name(f.kind), fastest_sizes(f)) for f in fields]
    yield Section("Sizes", [*extremes, Figures("sizes"), *map(tables.size_table, fields)])


def flag_sections(analysis: Analysis) -> Iterator[Section]:
    paragraphs: list[Block] = []
    details: list[Block] = []
    for field in all_fields(analysis):
        for number, pair, rows in flag_pairs(field):
            paragraphs.append(findings.flag_effect(field.title, pair, rows))
            details += [
                tables.flag_table(field, field.name("optimisation", *number, operation), pair, own)
                for (operation,), own in grouped_rows(rows, "operation").items()
            ]
    yield Section("-O2 against -O3", [*paragraphs, Figures("optimisation"), *details])


def anomaly_sections(analysis: Analysis) -> Iterator[Section]:
    rows = rows_of(analysis, "anomalies")
    broad = analysis.run.imports or surveyed(analysis) or not analysis.tables["optimisation"].empty
    if not rows or not broad:
        return
    shown = [
        row
        for alike in grouped_rows(rows, "problem").values()
        for row in sorted(alike, key=lambda r: (r["by_design"], -max(r["ratio"], 1 / r["ratio"])))[
            :_MOST_ANOMALIES_OF_A_KIND
        ]
    ]
    note = f" These are the largest of each kind; tables/anomalies.csv has all {len(rows)}."
    table = tables.anomaly_table(shown, note * (len(shown) < len(rows)))
    yield Section("Anomalies", [Bullets(findings.anomaly_counts(rows)), table])


def failure_sections(analysis: Analysis) -> Iterator[Section]:
    # A build without an implementation was never tried: the scheme has no such code.
    failed = [
        row
        for row in rows_of(analysis, "builds")
        if row["status"] != "ok" and row["implementation"]
    ]
    if not failed:
        return
    timed = set(analysis.tables["summary"]["scheme"])
    absent = [row["scheme"] for row in failed if row["scheme"] not in timed]
    text = f"{numbers.plural(len(failed), 'build')} could not be timed. builds/ has the logs."
    text += f" No build was timed of {numbers.listed(absent, most=12)}." * bool(absent)
    cells = [*where_they_differ(failed, "machine"), *map(text, ("scheme", "variant"))]
    cells += [
        *where_they_differ(failed, "compiler"),
        *map(text, ("status", "reason")),
    ]
    table = make_table("failures", "Builds that were not timed, and why.", cells, failed)
    yield Section("Appendix: what failed", [text, table])


def imported_size_sections(analysis: Analysis) -> Iterator[Section]:
    if (
        analysis.run.imports
        and (sizes := rows_of(analysis, "sizes"))
        and not sized_fields(analysis)
    ):
        yield given_section("Sizes", tables.all_sizes(analysis, sizes))
