"""The ratio of each cost that two sides share. Like is only ever divided by like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates, inherited, is_bound, is_noisy
from pqcycles.analysis.summary_rows import Statistic, bounds, grouped
from pqcycles.exchange.compare.sides import Side
from pqcycles.model.names import folded
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import verdict
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed, plural

Match = tuple[Row, Row]
_WITH_MESSAGE = ("sign", "verify", "encrypt", "decrypt")


@dataclass(frozen=True)
class Terms:
    statistic: Statistic | None = None  # by default the median, or else the mean
    wall_time: bool = False
    allow_unlike: bool = False


@dataclass
class Ratios:
    rows: list[Row] = field(default_factory=list)
    notices: list[tuple[str, str]] = field(default_factory=list)  # level, text
    broken: list[str] = field(default_factory=list)  # timed in a baseline, and failing in the other

    def tell(self, level: str, text: str) -> None:
        if (level, text) not in self.notices:
            self.notices.append((level, text))


def ratios_of(pairs: Sequence[tuple[Side, Side]], terms: Terms) -> Ratios:
    result = Ratios()
    for base, other in pairs:
        matches = _matches(base, other, result)
        if terms.wall_time:
            matches = [(_in_ns(a, base), _in_ns(b, other)) for a, b in matches]
        if matches:
            statistics = _statistics(base, other, matches, terms, result)
            _check_alike(base, other, matches, terms, result)
            named = {"baseline": base.label, "other": other.label}
            result.rows += [named | _ratio(a, b, *statistics) for a, b in matches]
    if not result.rows:
        raise BadInput(" ".join(text for _, text in result.notices[:3]))
    return result


def _case(row: Row) -> tuple[str, str]:
    return folded(row["scheme"]), folded(row["operation"])


def _variant(row: Row) -> str:
    name: str = row["variant"]
    return name if name.startswith("-") else folded(name)


def _named(rows: Sequence[Row]) -> str:
    return listed((f"{row['scheme']} {row['variant']}" for row in rows), most=4)


def _matches(base: Side, other: Side, result: Ratios) -> list[Match]:
    """By scheme, operation and variant; or without the variant, where each side has just one."""
    theirs = grouped(other.rows, _case)
    shared = [
        (own, theirs[case]) for case, own in grouped(base.rows, _case).items() if case in theirs
    ]
    matches = [
        (a, b) for own, rivals in shared for a in own for b in rivals if _variant(a) == _variant(b)
    ]
    if not matches and all(len(own) == len(rivals) == 1 for own, rivals in shared):
        matches = [(own[0], rivals[0]) for own, rivals in shared]
    both = f"{base.label} and {other.label}"
    if not matches:
        key, fix = ("variant", "Choose one of each run with --variant A --variant B")
        if not shared:
            key, fix = "scheme", "Schemes and operations are matched by name"
        has = "; ".join(f"{s.label} has {listed(r[key] for r in s.rows)}" for s in (base, other))
        what = "variant" if shared else "operation of any scheme"
        result.tell("warning", f"{both} share no {what}: {has}. {fix}.")
        return []
    for at, side in enumerate((base, other)):
        used = {id(match[at]) for match in matches}
        if alone := [row for row in side.rows if id(row) not in used]:
            result.tell(
                "warning" if side is base else "note",
                f"Of {both}, only {side.label} has {plural(len(alone), 'result')} of "
                f"{_named(alone)}, which cannot be compared.",
            )
    timed = {(folded(row["scheme"]), _variant(row)) for row in base.rows}
    result.broken += [
        f"{row['scheme']} {row['variant']} is `{row['status']}` in {other.label}."
        for row in other.failures
        if (folded(row["scheme"]), _variant(row)) in timed
    ]
    return matches


def _in_ns(row: Row, side: Side) -> Row:
    """A run of ours keeps the median wall time beside its cycles, without an interval."""
    if row["unit"] == "ns":
        return row
    if "median_ns" not in row:
        raise BadInput(f"{side.label} has {row['unit']} and no wall time. Leave --wall-time out.")
    unknown = dict.fromkeys(("mean", "ci_low", "ci_high", "mean_ci_low", "mean_ci_high"), math.nan)
    return row | unknown | {"unit": "ns", "median": row["median_ns"]}


def _unlike(what: str, fix: str, terms: Terms, result: Ratios) -> None:
    if not terms.allow_unlike:
        raise BadInput(
            f"{what}, which are not comparable. {fix}--allow-unlike divides them anyway."
        )
    result.tell("warning", f"{what}. These are unlike, so their ratios are no speedups.")


def _statistics(
    base: Side, other: Side, matches: Sequence[Match], terms: Terms, result: Ratios
) -> tuple[Statistic, Statistic]:
    wanted: list[Statistic] = [terms.statistic] if terms.statistic else ["median", "mean"]
    ours, theirs = (
        [name for name in wanted if all(match[at][name] > 0 for match in matches)] for at in (0, 1)
    )
    for side, has in ((base, ours), (other, theirs)):
        if not has:
            fix = (
                "Leave --statistic out" if terms.statistic else "Its tables/summary.csv shows which"
            )
            raise BadInput(f"{side.label}: not every result has a {' or '.join(wanted)}. {fix}.")
    if common := [name for name in ours if name in theirs]:
        if common[0] != wanted[0]:
            lacking = listed(
                s.label for s, has in ((base, ours), (other, theirs)) if "median" not in has
            )
            result.tell("note", f"Means are compared, as there are no medians of {lacking}.")
        return common[0], common[0]
    _unlike(f"{base.label} has {ours[0]}s and {other.label} has {theirs[0]}s", "", terms, result)
    return ours[0], theirs[0]


def _check_alike(
    base: Side, other: Side, matches: Sequence[Match], terms: Terms, result: Ratios
) -> None:
    both = f"{base.label} and {other.label}"
    for ours, theirs in dict.fromkeys((a["unit"], b["unit"]) for a, b in matches):
        if ours != theirs:
            timed = all(r["unit"] == "ns" or "median_ns" in r for match in matches for r in match)
            fix = "Compare nanoseconds with --wall-time, or correct" if timed else "Correct"
            what = f"{base.label} is in {ours} and {other.label} in {theirs}"
            _unlike(what, f"{fix} a wrong unit with `import --unit`; ", terms, result)
        elif ours == "ticks" and (base.machine, base.processor) != (other.machine, other.processor):
            result.tell(
                "warning",
                f"{both} count ticks on different machines, whose counters may run at different "
                "rates. The ratios are neither of cycles nor of time.",
            )
    if base.method != other.method:
        result.tell(
            "warning",
            f"{both} were measured differently: {base.method}, and {other.method}. Part of each "
            "ratio comes from that.",
        )
    if base.processor and other.processor and base.processor != other.processor:
        result.tell("note", f"{both} ran on {base.processor} and on {other.processor}.")
    lengths = {base.message_bytes, other.message_bytes} - {0}
    if len(lengths) > 1 and any(a["operation"] in _WITH_MESSAGE for a, _ in matches):
        result.tell(
            "warning",
            f"{both} used messages of {base.message_bytes} and {other.message_bytes} bytes.",
        )
    trusts = [inherited(match) for match in matches]
    if noisy := sum(map(is_noisy, estimates(trusts))):
        result.tell(
            "warning", f"Of {both}, {noisy} of {len(matches)} ratios rest on noisy measurements."
        )
    if bound := sum(map(is_bound, trusts)):
        result.tell(
            "warning",
            f"Of {both}, {bound} of {len(matches)} ratios rest on upper bounds, as the machine was "
            "too noisy. They are unclear, and enter no mean.",
        )


def _ratio(a: Row, b: Row, ours: Statistic, theirs: Statistic) -> Row:
    """The runs are independent, so the reaches of their intervals add in quadrature."""
    above, below = a[ours], b[theirs]
    ratio = Estimate(above / below)
    ends = {"median": "ci_low", "mean": "mean_ci_low"}
    known = a[ends[ours]] > 0 and b[ends[theirs]] > 0 and not (is_bound(a) or is_bound(b))
    if known and (ours, a["unit"]) == (theirs, b["unit"]):
        first, second = bounds(a, ours), bounds(b, theirs)
        down = math.hypot(math.log(above / first.low), math.log(second.high / below))
        up = math.hypot(math.log(first.high / above), math.log(below / second.low))
        ratio = Estimate(ratio.value, ratio.value / math.exp(down), ratio.value * math.exp(up))

    def either(one: str, other: str) -> str:
        return one if one == other else f"{one} over {other}"

    return {
        "kind": a["kind"] or b["kind"],
        "scheme": a["scheme"],
        "operation": a["operation"],
        "variant": a["variant"]
        if _variant(a) == _variant(b)
        else either(a["variant"], b["variant"]),
        "statistic": either(ours, theirs),
        "unit": either(a["unit"], b["unit"]),
        "baseline_cost": above,
        "other_cost": below,
        "ratio": ratio.value,
        "ci_low": ratio.low,
        "ci_high": ratio.high,
        "verdict": verdict(ratio, adjusted_p=0),  # by the interval alone
        "baseline_upper_bound": is_bound(a),
        "other_upper_bound": is_bound(b),
        **inherited([a, b]),
    }
