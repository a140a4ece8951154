"""Sentences that the survey's tables support."""

from collections import Counter
from collections.abc import Sequence
from statistics import geometric_mean

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates, is_bound, is_noisy
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.survey.report.groups import ComparisonGroup
from pqcycles.features.survey.report.pareto_figure import levels_name
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.util import numbers


def leaders(operation: str, ranking: Sequence[Row], unit: str, statistic: str = "median") -> str:
    if not (known := estimates(ranking)):
        return f"{operation}: the machine was too noisy for a ranking, and gave only upper bounds."
    among = ", among the estimates" * (len(known) < len(ranking))
    text = _leaders(operation + among, known, unit, statistic)
    if unranked := [
        f"{row['scheme']} ({caveats.cost(row, statistic)})" for row in ranking if is_bound(row)
    ]:
        text += (
            " This leaves out what has only an upper bound, and may be faster: "
            f"{numbers.listed(unranked, most=4)}."
        )
    return text


def _leaders(operation: str, ranking: Sequence[Row], unit: str, statistic: str) -> str:
    first, last = ranking[0], ranking[-1]
    tied = [row for row in ranking if row["rank"] == 1]
    noisy = " (noisy)" * any(map(is_noisy, tied))
    cost = f"{numbers.count(first[statistic])} {unit}{noisy}"
    if len(ranking) == 1:
        return f"{operation}: only {first['scheme']} has a rank, at {cost}."
    if len(tied) == len(ranking):
        return f"{operation}: no scheme is clearly faster than another; the least is {cost}."
    names = numbers.listed(map(wording.with_caveat, tied), most=4)
    lead = f"{names} is fastest, at" if len(tied) == 1 else f"{names} tie for fastest, from"
    return (
        f"{operation}: {lead} {cost}. The highest {statistic}, {last['scheme']}'s, is "
        f"{numbers.count(last['relative'])} times that."
    )


def winning_builds(field: ComparisonGroup) -> str:
    """Among the measurements where there was a choice of builds."""
    operations = field.operations
    builds = Counter((row["scheme"], row["operation"]) for row in estimates(field.rows("rankings")))
    choices = [
        row
        for row in estimates(field.fastest)
        if row["operation"] in operations and builds[row["scheme"], row["operation"]] > 1
    ]
    if not choices:
        return ""
    wins = Counter(field.build_name(row) for row in choices if not row["tied_with"])
    parts = [f"{name} in {count}" for name, count in wins.most_common()]
    ties = len(choices) - wins.total()
    parts += [f"a tie in {ties}"] * bool(ties)
    return (
        f"Of the {numbers.plural(len(choices), 'operation')} that had more than one build, the "
        f"fastest was {numbers.listed(parts, most=8)}."
    )


def fronts(rows: Sequence[Row]) -> list[str]:
    sentences = []
    for (levels,), band in grouped_rows(rows, "levels").items():
        if len(eligible := [row for row in estimates(band) if row["eligible"]]) > 1:
            front = [row for row in eligible if row["on_front"]]
            sentences.append(
                f"At {levels_name(levels)}, the front holds {len(front)} of {len(eligible)} "
                f"schemes, smallest first: {numbers.listed(map(wording.with_caveat, front), 10)}."
                + caveats.left_out(band, "scheme")
            )
    return sentences


def size_extremes(kind: str, rows: Sequence[Row]) -> str:
    sentences = []
    for key, what in (
        ("wire_bytes", f"Among the {kind}, bytes on the wire range"),
        ("stack_bytes", "Peak stack, in bytes, ranges"),
    ):
        known = sorted((row for row in rows if (row[key] or 0) > 0), key=lambda row: row[key])
        if known and known[0][key] < known[-1][key]:
            least, most = (
                f"{wording.whole(r[key])} ({r['scheme']})" for r in (known[0], known[-1])
            )
            sentences.append(f"{what} from {least} to {most}.")
    return " ".join(sentences)


def flag_effect(title: str, pair: str, rows: Sequence[Row]) -> str:
    verdicts = Counter(row["verdict"] for row in rows)
    phrases = {"faster": "faster", "slower": "slower", "same": "the same", "unclear": "unclear"}
    counts = [f"{phrase} in {verdicts[v]}" for v, phrase in phrases.items() if verdicts[v]]
    text = (
        f"Over {numbers.plural(len(rows), 'operation')} of the {title} ({pair}), -O3 against -O2 "
        f"is {numbers.listed(counts)}."
    )
    text += f" {wording.NO_INTERVALS}" * wording.are_imported(rows)
    if quiet := [row["speedup"] for row in rows if not is_noisy(row) and row["speedup"] > 0]:
        among = f" of the {len(quiet)} that are not noisy" * (len(quiet) < len(rows))
        text += f" The geometric mean speedup{among} is {numbers.ratio(geometric_mean(quiet))}."
    for verdict, what, pick in (("faster", "gain", max), ("slower", "loss", min)):
        if verdicts[verdict]:
            row = pick((r for r in rows if r["verdict"] == verdict), key=lambda r: r["speedup"])
            interval = numbers.ratio_interval(row["speedup"], row["ci_low"], row["ci_high"])
            speedup = f"{numbers.ratio(row['speedup'])} {interval}".strip()
            text += f" The largest {what} is {row['scheme']} {row['operation']}, at {speedup}."
    return text


def anomaly_counts(rows: Sequence[Row]) -> list[str]:
    items = []
    for (problem,), alike in grouped_rows(rows, "problem").items():
        designed = sum(bool(row["by_design"]) for row in alike)
        items.append(
            f"{problem[0].upper()}{problem[1:]}: {numbers.plural(len(alike), 'measurement')}, of "
            f"{numbers.listed((row['scheme'] for row in alike), most=5)}."
            + f" In {designed} the cost varies by design."
            * bool(designed)
        )
    return items
