"""Each side's cost and bytes, what they add to a classical handshake, and the sums of parts."""

import math
from collections.abc import Iterator, Mapping
from operator import itemgetter

import pandas as pd

from pqcycles.analysis.columns import BUILD
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import inherited
from pqcycles.analysis.ratios import as_columns, estimate_in, independent_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.analysis.summary_rows import summary_rows
from pqcycles.features.tls.cases import CASES, CLASSICAL, Case
from pqcycles.features.tls.columns import table
from pqcycles.features.tls.stored import SENT, Sent
from pqcycles.stats.intervals import Estimate
from pqcycles.util.grouping import grouped

_build = itemgetter(*BUILD)
_endpoint = itemgetter("machine", "library", "compiler", "side")


def tls_tables(context: AnalysisContext) -> AnalysisResult:
    summary = context.tables["summary"]
    if (timed := summary[summary["scheme"].isin(CASES)]).empty:
        return AnalysisResult()
    rows = list(_costs(timed, context))
    timed_at = {
        endpoint: {CASES[row["scheme"]]: row for row in own}
        for endpoint, own in grouped(rows, _endpoint).items()
    }
    extras = [_extra(CASES[row["scheme"]], timed_at[_endpoint(row)]) for row in rows]
    parts = _key_exchanges(context.tables.get("handshakes", pd.DataFrame()))
    sums = (_sum(row, extra, parts) for row, extra in zip(rows, extras, strict=True))
    found = {"tls": rows, "tls_extra": extras, "tls_sums": sums}
    return AnalysisResult({name: table(name, filter(None, own)) for name, own in found.items()})


def _costs(timed: pd.DataFrame, context: AnalysisContext) -> Iterator[Row]:
    sent = _sent(context)
    ranks = {
        (_build(row), row["operation"]): row["rank"]
        for row in each_row(context.tables["libraries"])
    }
    for row in each_row(summary_rows(timed)):
        key = _build(row), row["operation"]
        yield (
            row
            | CASES[row["scheme"]]._asdict()
            | as_columns(estimate_in(row, "cost", "cost_"), "cost")
            | sent.get(key, dict.fromkeys(Sent.model_fields, math.nan))
            | {"library": row["variant"], "side": row["operation"], "rank": ranks.get(key)}
            | {"per_second": 1e9 / (row["cost"] * row["ns_per_unit"])}
        )


def _sent(context: AnalysisContext) -> dict[tuple[tuple[str, ...], str], Row]:
    """By build and side. Each job makes its own certificates, and the last one's count."""
    entries = {entry.key: entry for entry in context.run.builds}
    return {
        (_build(context.names(machine, entries[gate.key])), side): dict(Sent.model_validate(sent))
        for machine, job in context.jobs_of("")
        for gate in job.builds
        if gate.key in entries and isinstance(sides := gate.found.get(SENT), dict)
        for side, sent in sides.items()
    }


def _difference(one: Estimate, other: Estimate) -> Estimate:
    """Of two independent estimates."""
    value = one.value - other.value
    down = math.hypot(one.value - one.low, other.high - other.value)
    up = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(value, value - down, value + up)


def _extra(case: Case, timed: Mapping[Case, Row]) -> Row:
    """Over X25519 with ECDSA, in the same mode. Empty for that handshake, and without it."""
    classical = CLASSICAL._replace(mode=case.mode)
    if case == classical or classical not in timed:
        return {}
    row, base = timed[case], timed[classical]
    costs = estimate_in(row, "cost"), estimate_in(base, "cost")
    extra = row | as_columns(independent_ratio(*costs), "relative")
    extra |= as_columns(_difference(*costs), "extra_cost", "extra_") | inherited(row, base)
    extra["extra_bytes"] = row["sends_bytes"] - base["sends_bytes"]
    # A handshake that has only one of the two changes divides the difference between them.
    for between, first, second in (
        (classical._replace(group=case.group), "key_exchange", "signature"),
        (classical._replace(certificate=case.certificate), "signature", "key_exchange"),
    ):
        if middle := timed.get(between):
            for column, name in (("cost", "cost"), ("sends_bytes", "bytes")):
                extra[f"{first}_{name}"] = middle[column] - base[column]
                extra[f"{second}_{name}"] = row[column] - middle[column]
            return extra | inherited(row, base, middle)
    return extra


def _key_exchanges(handshakes: pd.DataFrame) -> dict[tuple[str, ...], Row]:
    """The sums for TLS 1.3 whose parts are all from one library."""
    return {
        (row["machine"], row["variant"], row["compiler"], row["group"]): row
        for row in each_row(handshakes)
        if row["group"] and (not row["hybrid_with"] or row["hybrid_variant"] == row["variant"])
    }


def _sum(row: Row, extra: Row, parts: Mapping[tuple[str, ...], Row]) -> Row:
    """Empty unless the run has timed the parts of that group in that library."""
    build, column = _endpoint(row)[:-1], f"{row['side']}_cost"
    if not (own := parts.get((*build, row["group"]))):
        return {}
    summed = row | inherited(row, own)
    summed |= {"sum_of_parts": own[column], "share": own[column] / row["cost"]}
    if "key_exchange_cost" in extra and (classical := parts.get((*build, CLASSICAL.group))):
        summed |= extra | inherited(extra, own, classical)
        summed["key_exchange_by_parts"] = own[column] - classical[column]
    return summed


TABLES = [tls_tables]
