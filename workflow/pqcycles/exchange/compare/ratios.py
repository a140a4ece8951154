"""The ratio of each cost that two sides share. Only costs of the same kind are divided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from pqcycles.analysis.cost import CostStatistic, shared_statistic
from pqcycles.analysis.frames import in_groups, matched
from pqcycles.analysis.quality import UPPER_BOUND, inherited, is_bound
from pqcycles.analysis.ratios import as_columns, independent_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.analysis.summary_rows import has_interval, plausible
from pqcycles.exchange.compare.columns import table
from pqcycles.exchange.compare.sides import Side
from pqcycles.model.manifest import OPERATIONS
from pqcycles.report.unlike_checks import are_unlike, unlike_note, who_makes
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import verdict
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed
from pqcycles.wording.notices import Level, Notice, Worded
from pqcycles.wording.templates import Macro, Templates

TOPIC = "compare"
_WORDS = Templates(__file__)
Matches = tuple[pd.DataFrame, pd.DataFrame]  # the baseline's rows, and the other's that match them
_CASE = ["scheme_key", "operation_key"]
_WITH_MESSAGE = (*OPERATIONS["signature"][1:], *OPERATIONS["encryption"][1:])


@dataclass(frozen=True)
class Terms:
    statistic: CostStatistic | None = None  # by default that of each pair's costs
    wall_time: bool = False
    allow_unlike: bool = False


@dataclass
class Remarks:
    notices: list[Worded] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)  # timed in a baseline, and failing in the other

    def add(self, notice: Worded) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def tell(self, level: Level, macro: Macro, /, **facts: object) -> None:
        self.add(Notice(level, TOPIC, macro, **facts).worded())

    def warn(self, sentence: str) -> None:
        self.add(Worded(level="warning", topic=TOPIC, headline=sentence))


def ratios_of(pairs: Sequence[tuple[Side, Side]], terms: Terms) -> tuple[pd.DataFrame, Remarks]:
    remarks = Remarks()
    ratios = table("ratios", (row for pair in pairs for row in _rows(*pair, terms, remarks)))
    if ratios.empty:
        raise BadInput(" ".join(notice.text() for notice in remarks.notices[:3]))
    return ratios, remarks


def _rows(base: Side, other: Side, terms: Terms, remarks: Remarks) -> Iterator[Row]:
    if not (matches := _matches(base, other, remarks)):
        return
    _check_complete(base, other, matches, remarks)
    if terms.wall_time:
        matches = _in_ns(matches[0], base), _in_ns(matches[1], other)
    pairs = list(zip(*map(each_row, matches), strict=True))
    statistics = [_statistics((base, a), (other, b), terms, remarks) for a, b in pairs]
    _check_alike(base, other, matches, terms, remarks)
    for (a, b), own in zip(pairs, statistics, strict=True):
        if checks := "; ".join(_unlike_checks((base, a), (other, b))):
            remarks.warn(unlike_note([checks]))
        names = {"baseline": base.label, "other": other.label}
        yield names | _ratio(a, b, *own) | {"unlike_checks": checks}


def _unlike_checks(*pair: tuple[Side, Row]) -> Iterator[str]:
    (_, first), _ = pair
    for check in first["checks"]:
        names = {row["checks"].get(check, ""): [side.label] for side, row in pair}
        if are_unlike(names):
            yield f"{first['family']}\u2019s {who_makes(check, names)}"


def _matches(base: Side, other: Side, remarks: Remarks) -> Matches | None:
    """By scheme, operation and variant; or without the variant, where each side has just one."""
    ours, theirs = in_groups(base.rows, _CASE), other.rows
    matches = matched(ours, theirs, [*_CASE, "variant_key"])
    if len(matches[0]):
        return matches
    shared = len(matched(ours.drop_duplicates(_CASE), theirs.drop_duplicates(_CASE), _CASE)[0])
    ours, theirs = (rows.drop_duplicates(_CASE, keep=False) for rows in (ours, theirs))
    matches = matched(ours, theirs, _CASE)
    if shared and len(matches[0]) == shared:
        return matches
    remarks.tell("warning", _WORDS.unmatched, base=base, other=other, share_schemes=bool(shared))
    return None


def _check_complete(base: Side, other: Side, matches: Matches, remarks: Remarks) -> None:
    for side, used in zip((base, other), matches, strict=True):
        if len(alone := side.rows[~side.rows["id"].isin(used["id"])]):
            level: Level = "warning" if side is base else "note"
            remarks.tell(level, _WORDS.alone, base=base, other=other, side=side, rows=alone)
    timed = base.rows[["scheme_key", "variant_key"]].drop_duplicates()
    remarks.broken += [
        f"{row['scheme']} {row['variant']} is `{row['status']}` in {other.label}."
        for row in each_row(other.failures.merge(timed))
    ]


def _without_ns(rows: pd.DataFrame) -> list[str]:
    """The units of the rows that have no wall time."""
    return list(rows["unit"][rows["ns_per_unit"].isna()])


def _in_ns(rows: pd.DataFrame, side: Side) -> pd.DataFrame:
    """A measured run keeps the wall time beside its cycles, without an interval."""
    if units := _without_ns(rows):
        raise BadInput(f"{side.label} has {units[0]} and no wall time. Leave --wall-time out.")
    is_ns = rows["unit"] == "ns"
    scaled = {n: rows[n] * rows["ns_per_unit"] for n in ("cost", "median", "mean", "min_of_means")}
    lost = {name: rows[name].where(is_ns) for name in ("ci_low", "mean_ci_low", "cost_ci_low")}
    return rows.assign(**scaled, **lost, unit="ns")


def _unlike(what: str, fix: str, terms: Terms, remarks: Remarks) -> None:
    if not terms.allow_unlike:
        raise BadInput(
            f"{what}, which are not comparable. {fix}--allow-unlike divides them anyway."
        )
    remarks.tell("warning", _WORDS.unlike, difference=what)


def _statistics(
    base: tuple[Side, Row], other: tuple[Side, Row], terms: Terms, remarks: Remarks
) -> tuple[CostStatistic, CostStatistic]:
    """Those of one pair of rows, which differ only if the terms allow it."""
    wanted: list[CostStatistic] = [terms.statistic] if terms.statistic else ["median", "mean"]
    has: list[CostStatistic] = []
    for side, row in (base, other):
        if not (own := [name for name in wanted if row[name] > 0]):
            fix = (
                "Leave --statistic out" if terms.statistic else "Its tables/summary.csv shows which"
            )
            raise BadInput(f"{side.label}: not every result has a {' or '.join(wanted)}. {fix}.")
        has.append(own[0])
    if terms.statistic:
        return terms.statistic, terms.statistic
    if not (shared := shared_statistic(base[1], other[1])):
        what = f"{base[0].label} has {has[0]}s and {other[0].label} has {has[1]}s"
        _unlike(what, "", terms, remarks)
        return has[0], has[1]

    def lacking(name: str) -> str:
        return listed(side.label for side, row in (base, other) if not row[name] > 0)

    if shared == "mean" and lacking("median"):
        remarks.tell("note", _WORDS.no_medians, sides=lacking("median"))
    if shared == "median" and "mean" in (base[1]["statistic"], other[1]["statistic"]):
        remarks.tell("warning", _WORDS.no_means, sides=lacking("mean"))
    return shared, shared


def _check_alike(base: Side, other: Side, matches: Matches, terms: Terms, remarks: Remarks) -> None:
    tell = partial(remarks.tell, base=base, other=other)
    a, b = matches
    for ours, theirs in dict.fromkeys(zip(a["unit"], b["unit"], strict=True)):
        if ours != theirs:
            timed = not (_without_ns(a) or _without_ns(b))
            fix = "Compare nanoseconds with --wall-time, or correct" if timed else "Correct"
            what = f"{base.label} is in {ours} and {other.label} in {theirs}"
            _unlike(what, f"{fix} a wrong unit with `import --unit`; ", terms, remarks)
        elif ours == "ticks" and (base.machine, base.processor) != (other.machine, other.processor):
            tell("warning", _WORDS.ticks)
    if base.method != other.method:
        tell("warning", _WORDS.methods)
    if base.processor and other.processor and base.processor != other.processor:
        tell("note", _WORDS.processors)
    for ours, theirs in dict.fromkeys(zip(a["symmetric"], b["symmetric"], strict=True)):
        if ours and theirs and ours != theirs:
            tell("warning", _WORDS.symmetric, ours=ours, theirs=theirs)
    lengths = {base.message_bytes, other.message_bytes} - {0}
    if len(lengths) > 1 and a["operation"].isin(_WITH_MESSAGE).any():
        tell("warning", _WORDS.messages)
    bound = a[UPPER_BOUND] | b[UPPER_BOUND]
    noisy = ((a["quality"] == "noisy") | (b["quality"] == "noisy")) & ~bound
    if noisy.any():
        tell("warning", _WORDS.noisy, marked=noisy)
    if bound.any():
        tell("warning", _WORDS.bounds, marked=bound)


def _ratio(a: Row, b: Row, ours: CostStatistic, theirs: CostStatistic) -> Row:
    ratio = Estimate(a[ours] / b[theirs])
    alike = (ours, a["unit"]) == (theirs, b["unit"])
    if alike and has_interval(a, ours) and has_interval(b, theirs):
        ratio = independent_ratio(plausible(a, ours), plausible(b, theirs))
    same_variant = a["variant_key"] == b["variant_key"]

    def either(one: str, other: str) -> str:
        return one if one == other else f"{one} over {other}"

    return {
        "kind": a["kind"] or b["kind"],
        "scheme": a["scheme"],
        "operation": a["operation"],
        "variant": a["variant"] if same_variant else either(a["variant"], b["variant"]),
        "statistic": either(ours, theirs),
        "unit": either(a["unit"], b["unit"]),
        "baseline_cost": a[ours],
        "other_cost": b[theirs],
        **as_columns(ratio, "ratio"),
        "verdict": verdict(ratio, adjusted_p=0),  # by the interval alone
        "baseline_upper_bound": is_bound(a),
        "other_upper_bound": is_bound(b),
        **inherited(a, b),
    }
