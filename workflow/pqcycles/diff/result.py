"""Turns a run of both versions into the tables of a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pqcycles.analysis.leaks import LEAK, SUSPECTED
from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.ratios import estimate_in
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row, each_row
from pqcycles.diff.identity import Identity, names_of
from pqcycles.diff.leaks import Finding, new_findings, unchecked_builds
from pqcycles.diff.plans import BASE, COST_KEY, NEW, on_side, split_side
from pqcycles.exchange.compare.columns import table
from pqcycles.exchange.compare.ratios import Remarks
from pqcycles.exchange.compare.regression import REGRESSED, UNCLEAR, WITHIN, Check
from pqcycles.exchange.compare.result import Compared, tables_of
from pqcycles.stats.significance import verdict_of_change
from pqcycles.util.grouping import grouped
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)
_OF_THE_RUN = {"noisy", "control", "probes", "instructions", "fallback"}  # topics of its notices


@dataclass(frozen=True)
class Diff(Compared):
    leaks: Sequence[Finding] = ()
    suspected: Sequence[Finding] = ()
    unchecked: Sequence[str] = ()
    uncompared: Sequence[str] = ()

    @property
    def is_worse(self) -> bool:
        return bool(self.broken or self.leaks or REGRESSED in set(self.tables["ratios"]["check"]))

    @property
    def is_unclear(self) -> bool:
        """Whether noise leaves the answer open, so that more samples could give it."""
        ratios = self.tables["ratios"]
        if self.check:
            return UNCLEAR in set(ratios["check"])
        verdicts = set(ratios["verdict"])
        return "unclear" in verdicts and not verdicts & {"slower", "faster"}

    @property
    def has_gaps(self) -> bool:
        return bool(self.unchecked or self.uncompared)

    @property
    def failed(self) -> bool:
        is_strict = self.check is not None and self.check.fail_unclear
        is_doubtful = self.is_unclear or self.has_gaps or bool(self.suspected)
        return self.is_worse or self.tables["ratios"].empty or (is_strict and is_doubtful)


def compared_versions(
    analysis: Analysis, identity: Identity, labels: Mapping[str, str], check: Check | None
) -> Diff:
    rows = list(_ratios(analysis, identity, labels, check))
    remarks = _remarks(analysis, identity, labels)
    leaks, suspected = new_findings(analysis, LEAK), new_findings(analysis, SUSPECTED)
    unchecked, uncompared = unchecked_builds(analysis), list(_uncompared(analysis, labels))
    for what, found in (("timing leak", leaks), ("suspected timing leak", suspected)):
        for finding in found:
            remarks.warn(finding.sentence(what, labels[NEW]))
    for text in (*uncompared, *unchecked):
        remarks.warn(text)
    return Diff(
        tables_of(table("ratios", rows), remarks),
        remarks.broken,
        check,
        leaks=leaks,
        suspected=suspected,
        unchecked=unchecked,
        uncompared=uncompared,
    )


def _ratios(
    analysis: Analysis, identity: Identity, labels: Mapping[str, str], check: Check | None
) -> Iterator[Row]:
    costs = {
        tuple(row[key] for key in COST_KEY): row for row in each_row(analysis.tables["summary"])
    }
    kinds = {scheme.name: scheme.kind for scheme in analysis.run.schemes}
    several_compilers = len(analysis.run.study.compilers) > 1
    for row in each_row(analysis.tables["speedups"]):
        variant, side = split_side(row["variant"])
        if side != NEW or row["baseline"] != on_side(variant, BASE):
            continue
        base, new = (
            costs[row["scheme"], row["operation"], on_side(variant, own), row["compiler"]]
            for own in (BASE, NEW)
        )
        ratio = row | {
            "baseline": labels[BASE],
            "other": labels[NEW],
            "kind": kinds[row["scheme"]],
            "variant": f"{variant} ({row['compiler']})" if several_compilers else variant,
            "unit": new["unit"],
            "baseline_cost": base["cost"],
            "other_cost": new["cost"],
            "ratio": row["speedup"],
            "verdict": verdict_of_change(estimate_in(row, "speedup"), row["p_holm"]),
            "baseline_upper_bound": is_bound(base),
            "other_upper_bound": is_bound(new),
        }
        # Identical code cannot have become slower, however noisy its timing was.
        if (row["scheme"], variant, row["compiler"]) in identity.same_code:
            yield ratio | {"verdict": "same", "check": WITHIN if check else ""}
        else:
            yield ratio | {"check": check.outcome(ratio) if check else ""}


def _status(row: Row, labels: Mapping[str, str]) -> str:
    variant, side = split_side(row["variant"])
    return f"{row['scheme']} {variant} is `{row['status']}` in {labels[side]}: {row['reason']}."


def _is_broken(row: Row) -> bool:
    return split_side(row["variant"])[1] == NEW and row["status"] not in ("ok", "unsupported")


def _uncompared(analysis: Analysis, labels: Mapping[str, str]) -> Iterator[str]:
    """Builds that one version has and the other lacks, and those whose base failed."""
    pairs = grouped(
        each_row(analysis.tables["builds"]),
        lambda row: (row["scheme"], split_side(row["variant"])[0], row["compiler"]),
    )
    for pair in pairs.values():
        if any(row["status"] != "unsupported" for row in pair):
            failed = (row for row in pair if row["status"] != "ok" and not _is_broken(row))
            yield from (_status(row, labels) for row in failed)


def _remarks(analysis: Analysis, identity: Identity, labels: Mapping[str, str]) -> Remarks:
    remarks = Remarks()
    builds = each_row(analysis.tables["builds"])
    remarks.broken += [_status(row, labels) for row in builds if _is_broken(row)]
    base = labels[BASE]
    remarks.broken += [_WORDS.rejection(name, base) for name in names_of(identity.other_rejection)]
    for build, what in identity.other_outputs.items():
        remarks.tell("warning", _WORDS.other_outputs, build=build, what=what, base=base)
    for reason, own in grouped(identity.incomparable, identity.incomparable.__getitem__).items():
        remarks.tell("note", _WORDS.incomparable, builds=names_of(own), reason=reason)
    if same := names_of(identity.same_code):
        remarks.tell("note", _WORDS.same_code, builds=same)
    for notice in analysis.notices:
        if notice.topic in _OF_THE_RUN:
            remarks.add(notice.worded())
    return remarks
