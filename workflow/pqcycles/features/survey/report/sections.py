"""The paper's sections that compare schemes. A study of one small family gets none."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report import tables
from pqcycles.features.survey.report.flag_figure import flag_pairs
from pqcycles.features.survey.report.groups import (
    ComparisonGroup,
    comparison_groups,
    kind_name,
    surveyed,
)
from pqcycles.features.survey.report.pareto_figure import levels_name
from pqcycles.features.survey.report.size_figure import fastest_sizes, sized_groups
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.report.frames import by, having, in_order, unique, where
from pqcycles.report.prose import prose_of
from pqcycles.report.scheme_wording import with_caveat
from pqcycles.report.table_builder import build_table, differing, if_short, interval, text
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.util.files import slug
from pqcycles.util.grouping import grouped

_MOST_ANOMALIES_OF_A_KIND = 8


def _schemes(rows: pd.DataFrame, most: int) -> str:
    return numbers.listed(map(with_caveat, each_row(rows)), most)


_WORDS = prose_of(__file__, schemes=_schemes, levels_name=levels_name, interval=interval)


def _winning_builds(group: ComparisonGroup) -> Counter[str]:
    """How often each build was fastest, in the operations that had several."""
    keys, builds = ["scheme", "operation"], estimated(group.main_rows("rankings"))
    contested = builds[builds.duplicated(keys)][keys].drop_duplicates()
    winners = each_row(estimated(group.fastest).merge(contested))
    return Counter("a tie" if row["tied_with"] else group.build_name(row) for row in winners)


def _ranking_answer(group: ComparisonGroup) -> str:
    leaders = {name: where(group.ranking(name), rank=1) for name in group.operations}
    ranked = (name for name, rows in leaders.items() if not rows.empty)
    alike = grouped(ranked, lambda name: frozenset(leaders[name]["scheme"])).values()
    return _WORDS.ranking_answer(group, [(leaders[names[0]], names) for names in alike])


def ranking_sections(view: View) -> Iterator[Section]:
    if not (groups := surveyed(view)):
        return
    codes = unique(code for group in groups for code in group.fastest["symmetric"])
    symmetric = {code: str(number) for number, code in enumerate(codes, start=1) if any(codes)}
    blocks: list[Block] = []
    for group in groups:
        blocks.append(_WORDS.ranking(group, _winning_builds(group)))
        blocks.append(Bullets([_WORDS.leaders(group, name) for name in group.operations]))
    blocks += [_WORDS.comparability(groups, symmetric), Figures("ranking")]
    blocks.append(_WORDS.symmetric_keys(symmetric))
    blocks += [tables.ranking_table(g, name, symmetric) for g in groups for name in g.operations]
    yield Section("Rankings", blocks, "rankings", list(map(_ranking_answer, groups[:2])))


def size_sections(view: View) -> Iterator[Section]:
    fronts, answers = [], []
    for group in surveyed(view):
        points = having(group.rows("pareto"), "eligible")
        if bands := [band for _, band in by(points, "levels") if len(estimated(band)) > 1]:
            fronts += [_WORDS.front(group, band) for band in bands]
            answers.append(_WORDS.front_answer(group, pd.concat(bands)))
    blocks: list[Block] = [_WORDS.about_fronts(), Bullets(fronts)] if fronts else []
    yield Section("Cost against size", [*blocks, Figures("pareto")], "sizes", answers[:2])
    groups = sized_groups(view)
    ranges = [_WORDS.sizes(kind_name(group.kind), fastest_sizes(group)) for group in groups]
    yield Section("Sizes", [*ranges, Figures("sizes"), *map(tables.size_table, groups)])


def _changed_places(rows: pd.DataFrame) -> list[bool]:
    """Whether -O3 moves each scheme in the order at an operation, where it has rivals."""
    known = estimated(rows)
    rivals = known[known.duplicated("operation", keep=False)].groupby("operation")
    return list(rivals["cost_o2"].rank() != rivals["cost_o3"].rank())


def flag_sections(view: View) -> Iterator[Section]:
    paragraphs, answers = [], []
    details: list[Block] = []
    for group in comparison_groups(view):
        for name, pair, rows in flag_pairs(group):
            paragraphs.append(_WORDS.flags(group, pair, rows, _changed_places(rows)))
            answers.append(_WORDS.flags_answer(group, pair, rows))
            details += [
                tables.flag_table(group, f"{name}.{slug(operation)}", own)
                for operation, own in by(rows, "operation")
            ]
    if paragraphs:
        blocks = [*paragraphs, Figures("optimisation"), *details]
        yield Section("-O2 against -O3", blocks, "optimisation", answers)


def anomaly_sections(view: View) -> Iterator[Section]:
    rows, has_flags = view.tables["anomalies"], not view.tables["optimisation"].empty
    if rows.empty or not (has_flags or surveyed(view) or not view.run.protocol.has_samples):
        return
    sized = rows.assign(size=np.maximum(rows["ratio"], 1 / rows["ratio"]))
    ordered = sized.sort_values(["by_design", "size"], ascending=[True, False], kind="stable")
    shown = ordered.groupby("problem").head(_MOST_ANOMALIES_OF_A_KIND)
    counts = [_WORDS.anomalies(problem, alike) for problem, alike in by(rows, "problem")]
    table = tables.anomaly_table(view, in_order(shown, "problem", rows["problem"]))
    yield Section("Anomalies", [Bullets(counts), table])


def failure_sections(view: View) -> Iterator[Section]:
    # A build without an implementation was never tried: the scheme has no such code.
    tried = having(view.tables["builds"], "implementation")
    if (failed := tried[tried["status"] != "ok"]).empty:
        return
    absent = failed["scheme"][~failed["scheme"].isin(view.tables["summary"]["scheme"])]
    cells = [*differing(failed, "machine"), text("scheme"), text("variant")]
    cells += [*differing(failed, "compiler"), text("status"), text("reason")]
    table = build_table("failures", "Builds that were not timed, and why.", failed, cells)
    yield Section("What failed", [_WORDS.failures(failed, list(absent)), table])


def imported_size_sections(view: View) -> Iterator[Section]:
    sizes = view.tables["sizes"]
    if not (view.run.protocol.has_samples or sizes.empty or sized_groups(view)):
        yield Section("Sizes", [if_short(tables.all_sizes(view, sizes), file_type="csv")])
