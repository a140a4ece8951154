"""Says which statistic the costs of some rows are. A row may be text, as in the terminal."""

from collections.abc import Iterable, Sequence

from pqcycles.analysis.quality import MIXED, AnyRow
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed
from pqcycles.wording.labels import phrase

_NAMES = {"min_of_means": "least mean", MIXED: "median or mean"}
_MOST_NAMED = 3  # operations or schemes


def statistic_name(statistic: str) -> str:
    return _NAMES.get(statistic, statistic)


def cost_name(rows: Iterable[AnyRow], unit: str = "", exception: str = " ({})") -> str:
    """`median cycles`, or `median cycles (mean for sign)`. Empty if no row has a statistic."""
    known = [row for row in rows if isinstance(row["statistic"], str) and row["statistic"]]
    if not known:
        return ""
    statistics = {row["statistic"] for row in known}
    if len(statistics) == 1 and MIXED not in statistics:
        return f"{statistic_name(statistics.pop())} {unit}".strip()
    means = [row for row in known if row["statistic"] in ("mean", MIXED)]
    others = [row for row in known if row["statistic"] not in ("mean", MIXED)]
    usual = listed(statistic_name(row["statistic"]) for row in others) or "median"
    which = exception.format(f"mean {_which(means, others)}") if means else ""
    return f"{usual} {unit}".strip() + which


def _which(means: Sequence[AnyRow], others: Sequence[AnyRow]) -> str:
    """The fewest words that tell the rows with a mean from the others."""
    by_design = "where the cost varies"
    if any(row["statistic"] == MIXED for row in means):
        return by_design
    for key, word in (("operation", "for"), ("machine", "on"), ("scheme", "for")):
        names = dict.fromkeys(row.get(key) for row in means)
        if len(names) <= _MOST_NAMED and names.keys().isdisjoint(row.get(key) for row in others):
            return f"{word} {listed(phrase(str(name)) for name in names)}"
    shared = {row.get("operation") for row in others}
    parts = [
        f"{phrase(name)} of {listed(phrase(row['scheme']) for row in own)}"
        if name in shared
        else phrase(name)
        for name, own in grouped(means, lambda row: row.get("operation")).items()
        if name
    ]
    few = len({row["scheme"] for row in means}) < _MOST_NAMED and 0 < len(parts) < _MOST_NAMED
    return f"for {listed(parts)}" if few else by_design


def beside(row: AnyRow) -> str:
    """The other statistic, which follows in brackets where a cost varies."""
    return "median" if row["statistic"] == "mean" else "mean"
