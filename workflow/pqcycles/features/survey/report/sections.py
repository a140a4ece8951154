"""The paper's sections that compare schemes. A study of one small family gets none."""

from collections.abc import Iterator

import numpy as np

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report import findings, tables
from pqcycles.features.survey.report.flag_figure import flag_pairs
from pqcycles.features.survey.report.groups import (
    ComparisonGroup,
    comparison_groups,
    kind_name,
    surveyed,
)
from pqcycles.features.survey.report.size_figure import fastest_sizes, sized_groups
from pqcycles.model.topics import Topic
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.report.frames import by, having, in_order, unique
from pqcycles.report.table_builder import build_table, differing, if_short, text
from pqcycles.util.files import slug
from pqcycles.util.numbers import listed, plural

_MOST_ANOMALIES_OF_A_KIND = 8


def _headline(group: ComparisonGroup) -> str:
    leaders = (f"At {findings.leaders(group, name)}" for name in group.operations)
    return " ".join([f"The {len(group.schemes)} {group.title} rank as follows.", *leaders])


def ranking_sections(analysis: Analysis) -> Iterator[Section]:
    if not (groups := surveyed(analysis)):
        return
    codes = unique(code for group in groups for code in group.fastest["symmetric"])
    symmetric = {code: str(number) for number, code in enumerate(codes, start=1)}
    blocks: list[Block] = [block for group in groups for block in _overview(group)]
    legend = (
        "Schemes use different implementations of Keccak, AES and SHA-2, which can decide a "
        "ranking. The column \u2018sym.\u2019 says whose each uses: "
        + "; ".join(f"({key}) {code or 'not known'}" for code, key in symmetric.items())
        + "."
    )
    blocks += [Figures("ranking"), legend * any(codes)]
    blocks += [tables.ranking_table(g, name, symmetric) for g in groups for name in g.operations]
    discussion = [text for group in groups for text in findings.trade_offs(group)]
    yield Section("Rankings", blocks, "rankings", list(map(_headline, groups[:2])), discussion)


def _overview(group: ComparisonGroup) -> list[Block]:
    levels = [f"{level:.0f}" for level in sorted(set(having(group.fastest, "level")["level"]))]
    mixed = f" They are at levels {listed(levels)}, which the ranks ignore."
    if group.analysis.run.imports:
        mixed = " The ranks ignore security levels."
    costs = cost_name(each_row(group.main_rows("fastest")))
    return [
        f"The {len(group.schemes)} {group.title} are ranked by the {costs} of each one's "
        f"fastest build.{mixed * (len(levels) > 1)} {findings.winning_builds(group)}".strip(),
        Bullets([findings.leaders(group, name) for name in group.operations]),
    ]


def size_sections(analysis: Analysis) -> Iterator[Section]:
    fronts: list[Block] = []
    for group in surveyed(analysis):
        if sentences := list(findings.fronts(group.rows("pareto"))):
            fronts += [
                f"Of the {group.title}, these are on the Pareto front: no other at their level is "
                "as small on the wire and clearly faster. Broken and classical schemes do not count.",
                Bullets(sentences),
            ]
    yield Section("Cost against size", [*fronts, Figures("pareto")], "sizes")
    groups = sized_groups(analysis)
    ranges = [findings.size_extremes(kind_name(g.kind), fastest_sizes(g)) for g in groups]
    yield Section("Sizes", [*ranges, Figures("sizes"), *map(tables.size_table, groups)])


def flag_sections(analysis: Analysis) -> Iterator[Section]:
    paragraphs: list[str] = []
    discussion: list[str] = []
    details: list[Block] = []
    for group in comparison_groups(analysis):
        for name, pair, rows in flag_pairs(group):
            paragraphs.append(findings.flag_effect(group.title, pair, rows))
            discussion += findings.flags_and_ranks(group, rows)
            details += [
                tables.flag_table(group, f"{name}.{slug(operation)}", pair, own)
                for operation, own in by(rows, "operation")
            ]
    topic: Topic | None = "optimisation" if paragraphs else None
    yield Section(
        "-O2 against -O3",
        [*paragraphs, Figures("optimisation"), *details],
        topic,
        paragraphs,
        discussion,
    )


def anomaly_sections(analysis: Analysis) -> Iterator[Section]:
    rows = analysis.tables["anomalies"]
    broad = analysis.run.imports or surveyed(analysis) or not analysis.tables["optimisation"].empty
    if rows.empty or not broad:
        return
    sized = rows.assign(size=np.maximum(rows["ratio"], 1 / rows["ratio"]))
    ordered = sized.sort_values(["by_design", "size"], ascending=[True, False], kind="stable")
    shown = ordered.groupby("problem").head(_MOST_ANOMALIES_OF_A_KIND)
    note = f" These are the largest of each kind; tables/anomalies.csv has all {len(rows)}."
    note *= len(shown) < len(rows)
    table = tables.anomaly_table(in_order(shown, "problem", rows["problem"]), note)
    yield Section("Anomalies", [Bullets(list(findings.anomaly_counts(rows))), table])


def failure_sections(analysis: Analysis) -> Iterator[Section]:
    # A build without an implementation was never tried: the scheme has no such code.
    tried = having(analysis.tables["builds"], "implementation")
    if (failed := tried[tried["status"] != "ok"]).empty:
        return
    absent = failed["scheme"][~failed["scheme"].isin(analysis.tables["summary"]["scheme"])]
    summary = f"{plural(len(failed), 'build')} could not be timed. builds/ has the logs."
    summary += f" No build of {listed(absent, most=12)} was timed." * (not absent.empty)
    cells = [*differing(failed, "machine"), text("scheme"), text("variant")]
    cells += [*differing(failed, "compiler"), text("status"), text("reason")]
    table = build_table("failures", "Builds that were not timed, and why.", failed, cells)
    yield Section("What failed", [summary, table])


def imported_size_sections(analysis: Analysis) -> Iterator[Section]:
    sizes = analysis.tables["sizes"]
    if analysis.run.imports and not sizes.empty and not sized_groups(analysis):
        yield Section("Sizes", [if_short(tables.all_sizes(analysis, sizes), file_type="csv")])
