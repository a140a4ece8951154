"""Sentences that state the survey's findings."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis.quality import are_bounds, estimated
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup
from pqcycles.features.survey.report.pareto_figure import levels_name
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.findings import operation_name, span
from pqcycles.report.frames import by, first, having, where
from pqcycles.report.table_builder import interval
from pqcycles.util import numbers

_VERDICTS = {"faster": "faster", "slower": "slower", "same": "the same", "unclear": "unclear"}


def leaders(group: ComparisonGroup, operation: str) -> str:
    ranking = group.ranking(operation)
    if (known := estimated(ranking)).empty:
        return f"{operation}: the machine was too noisy for a ranking, and gave only upper bounds."
    unranked = [
        f"{row['scheme']} ({caveats.cost(row, 'cost')})"
        for row in each_row(ranking[are_bounds(ranking)])
    ]
    if not unranked:
        return f"{operation}: {_leaders(group, known)}"
    return (
        f"{operation}, among the estimates: {_leaders(group, known)} This leaves out the schemes "
        f"that have only an upper bound, and may be faster: {numbers.listed(unranked, most=4)}."
    )


def _names(rows: pd.DataFrame, most: int) -> str:
    return numbers.listed(map(wording.with_caveat, each_row(rows)), most)


def _leaders(group: ComparisonGroup, ranking: pd.DataFrame) -> str:
    tied, last = ranking[ranking["rank"] == 1], ranking.iloc[-1]
    cost = f"{numbers.count(first(ranking, 'cost'))} {group.unit}"
    cost += " (noisy)" * caveats.any_noisy(tied)
    if len(ranking) == 1:
        return f"only {last['scheme']} has a rank, at {cost}."
    if len(tied) == len(ranking):
        return f"no scheme is clearly faster than another; the lowest cost is {cost}."
    lead = "is fastest, at" if len(tied) == 1 else "tie for fastest, from"
    return (
        f"{_names(tied, 4)} {lead} {cost}. The highest {cost_name([last.to_dict()])}, {last['scheme']}'s, is "
        f"{numbers.count(last['relative'])} times that.{wording.leak_legend(tied)}"
    )


def winning_builds(group: ComparisonGroup) -> str:
    """Counts only the operations that had several builds."""
    keys, builds = ["scheme", "operation"], estimated(group.main_rows("rankings"))
    choices = estimated(group.fastest).merge(
        builds[builds.duplicated(keys)][keys].drop_duplicates()
    )
    if choices.empty:
        return ""
    wins = Counter(group.build_name(row) for row in each_row(choices) if not row["tied_with"])
    parts = [f"{name} in {count}" for name, count in wins.most_common()]
    ties = len(choices) - wins.total()
    parts += [f"a tie in {ties}"] * bool(ties)
    return (
        f"Of the {numbers.plural(len(choices), 'operation')} that had more than one build, the "
        f"fastest was {numbers.listed(parts, most=8)}."
    )


def trade_offs(group: ComparisonGroup) -> Iterator[str]:
    """For the discussion."""
    known = estimated(group.main_rows("fastest"))
    ranks = known.pivot_table(
        index="scheme", columns="operation", values="rank", sort=False
    ).dropna()
    if len(ranks) < 3 or ranks.shape[1] < 2:
        return
    winners = list(ranks.index[(ranks == 1).all(axis="columns")])
    text = f"Among the {group.title}, no scheme is fastest at every operation."
    if winners:
        text = f"Among the {group.title}, {numbers.listed(winners)} ranks first at every operation."
    uneven = ranks.iloc[int((ranks.max(axis="columns") - ranks.min(axis="columns")).argmax())]
    if uneven.max() - uneven.min() >= len(ranks) / 3:
        text += (
            f" A single figure of merit would mislead most for {uneven.name}, which has rank "
            f"{uneven.min():.0f} at {uneven.idxmin()} and {uneven.max():.0f} at {uneven.idxmax()}."
        )
    yield text


def flags_and_ranks(group: ComparisonGroup, rows: pd.DataFrame) -> Iterator[str]:
    """For the discussion. `rows` are of optimisation.csv."""
    known = estimated(rows).groupby("operation", sort=False)
    o2, o3 = (known[f"cost_o{level}"].rank() for level in "23")
    if len(o2) > known.ngroups:
        yield (
            f"Going from -O2 to -O3 changes {(o2 != o3).sum()} of the {len(o2)} places in the order of "
            f"the {group.title} at each operation."
        )


def fronts(rows: pd.DataFrame) -> Iterator[str]:
    for levels, band in by(rows, "levels"):
        if len(eligible := having(estimated(band), "eligible")) > 1:
            front = having(eligible, "on_front")
            yield (
                f"At {levels_name(levels)}, the front holds {len(front)} of {len(eligible)} "
                f"schemes, smallest first: {_names(front, 10)}.{caveats.left_out(band, 'scheme')}"
                + wording.leak_legend(front)
            )


def size_extremes(kind: str, rows: pd.DataFrame) -> str:
    subjects = {
        "wire_bytes": f"Among the {kind}, bytes on the wire range",
        "stack_bytes": "Peak stack, in bytes, ranges",
    }
    return " ".join(
        f"{subject} {span(known, key, wording.whole_number, lambda row: row['scheme'])}."
        for key, subject in subjects.items()
        if (known := rows[rows[key] > 0])[key].nunique() > 1
    )


def flag_effect(title: str, pair: str, rows: pd.DataFrame) -> str:
    verdicts = Counter(rows["verdict"])
    counts = [f"{phrase} in {verdicts[v]}" for v, phrase in _VERDICTS.items() if verdicts[v]]
    finding = (
        f"Over {numbers.plural(len(rows), 'operation')} of the {title}{pair}, -O3 against -O2 "
        f"is {numbers.listed(counts)}."
    )
    finding += f" {wording.NO_INTERVALS}" * wording.are_imported(rows)
    if quiet := list(rows["speedup"][(rows["quality"] != "noisy") & (rows["speedup"] > 0)]):
        among = f" of the {len(quiet)} that are not noisy" * (len(quiet) < len(rows))
        finding += f" The geometric mean speedup{among} is {numbers.ratio(geometric_mean(quiet))}."
    for verdict, what, pick in (("faster", "gain", max), ("slower", "loss", min)):
        if verdicts[verdict]:
            row = pick(each_row(where(rows, verdict=verdict)), key=lambda row: row["speedup"])
            speedup = f"{numbers.ratio(row['speedup'])} {interval(row)}".strip()
            finding += f" The largest clear {what} is {operation_name(row)}, at {speedup}."
    return finding


def anomaly_counts(rows: pd.DataFrame) -> Iterator[str]:
    for problem, alike in by(rows, "problem"):
        designed = len(having(alike, "by_design"))
        yield (
            f"{problem[0].upper()}{problem[1:]}: {numbers.plural(len(alike), 'measurement')}, of "
            f"{numbers.listed(alike['scheme'], most=5)}."
        ) + f" In {designed} the cost varies by design." * bool(designed)
