"""Turns a run of both versions into the tables of a comparison."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pqcycles.analysis.advice import RUN_AGAIN
from pqcycles.analysis.leaks import LEAK
from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row, each_row
from pqcycles.diff.identity import Identity, names_of
from pqcycles.diff.leaks import leak_warnings, new_findings
from pqcycles.diff.plans import BASE, COST_KEY, NEW, on_side, split_side
from pqcycles.exchange.compare.columns import table
from pqcycles.exchange.compare.ratios import Remarks
from pqcycles.exchange.compare.regression import WITHIN, Check
from pqcycles.exchange.compare.result import Compared, with_tables
from pqcycles.stats.significance import ALPHA
from pqcycles.util.numbers import listed

_OF_THE_RUN = {"noisy", "control", "probes", "instructions", "fallback"}  # topics of its notices


def compared_versions(
    analysis: Analysis, identity: Identity, labels: Mapping[str, str], check: Check | None
) -> Compared:
    rows = list(_ratios(analysis, identity, labels, check))
    remarks, leaks = _remarks(analysis, identity, labels), new_findings(analysis, LEAK, labels)
    for text in (*leaks, *leak_warnings(analysis, labels)):
        remarks.tell("warning", text)
    return replace(with_tables(table("ratios", rows), remarks, check), new_leaks=len(leaks))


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
            "variant": variant + f" ({row['compiler']})" * several_compilers,
            "unit": new["unit"],
            "baseline_cost": base["cost"],
            "other_cost": new["cost"],
            "ratio": row["speedup"],
            "verdict": _verdict(row),
            "baseline_upper_bound": is_bound(base),
            "other_upper_bound": is_bound(new),
        }
        # Identical code cannot have become slower, however noisy its timing was.
        if (row["scheme"], variant, row["compiler"]) in identity.same_code:
            yield ratio | {"verdict": "same", "check": WITHIN if check else ""}
        else:
            yield ratio | {"check": check.outcome(ratio) if check else ""}


def _verdict(row: Row) -> str:
    """A change of about 1% counts too, if it is significant and may be larger."""
    if row["verdict"] != "unclear" or not row["p_holm"] < ALPHA:
        return str(row["verdict"])
    return "faster" if row["ci_low"] > 1 else "slower" if row["ci_high"] < 1 else "unclear"


def _remarks(analysis: Analysis, identity: Identity, labels: Mapping[str, str]) -> Remarks:
    remarks = Remarks()
    for row in each_row(analysis.tables["builds"]):
        variant, side = split_side(row["variant"])
        if row["status"] not in ("ok", "unsupported"):
            text = f"{row['scheme']} {variant} is `{row['status']}` in {labels[side]}: {row['reason']}."
            if side == NEW:
                remarks.broken.append(text)
            else:
                remarks.tell("warning", text)
    for (scheme, variant, _), what in identity.other_outputs.items():
        remarks.tell(
            "warning",
            f"{scheme} {variant} behaves differently: {what} from those of {labels[BASE]}.",
        )
    if names := names_of(identity.unrepeatable):
        remarks.tell(
            "note",
            f"The outputs of {listed(names)} cannot be compared, as they differ for one seed.",
        )
    if names := names_of(identity.same_code):
        remarks.tell("note", f"The machine code of {listed(names)} is identical in both versions.")
    notices = analysis.tables["notices"]
    for row in each_row(notices[notices["topic"].isin(_OF_THE_RUN)]):
        remarks.tell(row["level"], row["text"].partition(f" {RUN_AGAIN}")[0])
    return remarks
