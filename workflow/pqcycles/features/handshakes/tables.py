"""How the cost of a KEM falls on the two sides of a handshake.

Operations are timed in separate processes, so how their errors go together is unknown. Intervals
therefore combine end by end, which holds for any correlation.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import inherited, is_bound
from pqcycles.analysis.summary_rows import (
    BUILD,
    Statistic,
    bounds,
    grouped,
    grouped_rows,
    leading_statistic,
    records,
    summary_rows,
)
from pqcycles.features.handshakes.columns import table
from pqcycles.model.names import folded
from pqcycles.model.typed import Typed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.stats.intervals import Estimate
from pqcycles.util.places import ROOT

GENERATING, ENCAPSULATING = ("keygen", "decaps"), ("encaps",)
SUM_OF_PARTS = "sum of measured parts"
_EXCHANGE = (*GENERATING, *ENCAPSULATING)
_RATIOS = {"keygen_plus_decaps_over_encaps": GENERATING, "decaps_over_encaps": ("decaps",)}
_CARRIED = (*BUILD, "unit", "level", "standing", "mathematics")


class Handshakes(Typed):
    """config/handshakes.yaml"""

    generating_side: dict[str, Literal["client", "server"]]
    partner: str


@cache
def handshakes() -> Handshakes:
    file = ROOT / "config" / "handshakes.yaml"
    return Handshakes.parse(read_mapping(file), file)


@dataclass(frozen=True)
class _Kem:
    """One build on one machine."""

    operations: dict[str, Row]  # encaps and decaps at least
    sizes: Row

    @property
    def about(self) -> Row:
        return {key: self.operations["encaps"][key] for key in _CARRIED}

    def rows(self, names: Iterable[str] = _EXCHANGE) -> list[Row]:
        return [self.operations[name] for name in names if name in self.operations]


def handshake_tables(context: AnalysisContext) -> AnalysisResult:
    return AnalysisResult(balance_tables(context.tables, map(dict, context.run.schemes)))


def balance_tables(
    tables: Mapping[str, pd.DataFrame], schemes: Iterable[Mapping[str, Any]] = ()
) -> dict[str, pd.DataFrame]:
    """Of `tables` it needs only `summary`; `sizes` adds the bytes. Nothing without a KEM."""
    rows = [row for row in summary_rows(tables["summary"], None, schemes) if row["kind"] == "kem"]
    if not rows:
        return {}
    kems = list(_kems(rows, records(tables["sizes"]) if "sizes" in tables else []))
    whole = [kem for kem in kems if "keygen" in kem.operations and _statistic(kem.rows())]
    return {
        "balance": table("balance", map(_balance_row, kems)),
        "handshakes": table("handshakes", _handshake_rows(whole)),
    }


def _kems(rows: Sequence[Row], sizes: Sequence[Row]) -> Iterator[_Kem]:
    # Other tools' sizes may name no build.
    sized = {(s["scheme"], s.get("variant", ""), s.get("compiler", "")): s for s in sizes}
    for (_, scheme, variant, compiler, _), own in grouped_rows(rows, *BUILD, "unit").items():
        size = sized.get((scheme, variant, compiler)) or sized.get((scheme, "", ""), {})
        kem = _Kem({row["operation"]: row for row in own}, size)
        if len(kem.rows(("encaps", "decaps"))) == 2 and _statistic(kem.rows()):
            yield kem


def _statistic(rows: Sequence[Row]) -> Statistic | None:
    """One that all of them have: a median is never added to a mean."""
    statistic = leading_statistic(rows)
    return statistic if all(0 < row[statistic] < math.inf for row in rows) else None


def _total(rows: Sequence[Row], statistic: Statistic) -> Estimate:
    value = sum(row[statistic] for row in rows)
    end = "mean_ci_low" if statistic == "mean" else "ci_low"
    if not all(row[end] > 0 and not is_bound(row) for row in rows):
        return Estimate(value)
    ends = [bounds(row, statistic) for row in rows]
    return Estimate(value, sum(low for low, _ in ends), sum(high for _, high in ends))


def _caveats(rows: Sequence[Row]) -> Row:
    return inherited(rows) | {"varies": any(row["varies"] for row in rows)}


def _balance_row(kem: _Kem) -> Row:
    statistic = leading_statistic(kem.rows())
    row = kem.about | _caveats(kem.rows()) | {"statistic": statistic}
    below = _total(kem.rows(ENCAPSULATING), statistic)
    for column, names in _RATIOS.items():
        if len(kem.rows(names)) == len(names):
            above = _total(kem.rows(names), statistic)
            row[column] = above.value / below.value
            row[f"{column}_ci_low"] = above.low / below.high
            row[f"{column}_ci_high"] = above.high / below.low
    return row


def _wall_ns(row: Row, statistic: Statistic) -> float:
    ns = row.get("median_ns") or (row[statistic] if row["unit"] == "ns" else math.nan)
    # A rate follows the mean, which is far from the median where the cost varies by design.
    skewed = row["varies"] and statistic == "median" and row["mean"] > 0
    return float(ns * row["mean"] / row["median"] if skewed else ns)


def _side(parts: Sequence[_Kem], names: Sequence[str], sends: str, statistic: Statistic) -> Row:
    rows = [row for part in parts for row in part.rows(names)]
    cost, ns = _total(rows, statistic), sum(_wall_ns(row, statistic) for row in rows)
    return {
        "cost": cost.value,
        "ci_low": cost.low,
        "ci_high": cost.high,
        "sends_bytes": sum(part.sizes.get(sends, math.nan) for part in parts),
        "per_second": 1e9 / ns if ns > 0 else math.nan,
        "upper_bound": any(map(is_bound, rows)),
    }


def _exchange_rows(parts: Sequence[_Kem]) -> Iterator[Row]:
    """A row for each protocol, of one KEM or of the halves of a hybrid."""
    rows = [row for part in parts for row in part.rows()]
    if not (statistic := _statistic(rows)):
        return
    generating = _side(parts, GENERATING, "public_key_bytes", statistic)
    encapsulating = _side(parts, ENCAPSULATING, "ciphertext_bytes", statistic)
    common = parts[0].about | _caveats(rows) | {"statistic": statistic}
    common["hybrid_with"] = "".join(part.about["scheme"] for part in parts[1:])
    common["note"] = SUM_OF_PARTS * (len(parts) > 1)
    for protocol, generator in handshakes().generating_side.items():
        yield (
            common
            | {"protocol": protocol}
            | {
                f"{side}_{key}": value
                for side in ("client", "server")
                for key, value in (generating if side == generator else encapsulating).items()
            }
        )


def _both_sides(kem: _Kem) -> float:
    return _total(kem.rows(), leading_statistic(kem.rows())).value


def _handshake_rows(kems: Sequence[_Kem]) -> Iterator[Row]:
    partner = folded(handshakes().partner)
    for alike in grouped(kems, lambda kem: (kem.about["machine"], kem.about["unit"])).values():
        by_scheme = grouped(alike, lambda kem: str(kem.about["scheme"]))
        partners = [kem for kem in alike if folded(kem.about["scheme"]) == partner]
        for scheme, builds in by_scheme.items():
            fastest = min(builds, key=_both_sides)
            classical = folded(scheme) == partner or fastest.about["mathematics"] == "classical"
            for kem in builds:
                exchanges = [[kem]]
                if partners and not classical:
                    exchanges.append([kem, _partner_of(kem, partners)])
                for parts in exchanges:
                    yield from (row | {"fastest": kem is fastest} for row in _exchange_rows(parts))


def _partner_of(kem: _Kem, partners: Sequence[_Kem]) -> _Kem:
    """The fastest build, of the same compiler if there is one."""
    compiler = kem.about["compiler"]
    return min(partners, key=lambda p: (p.about["compiler"] != compiler, _both_sides(p)))


TABLES = [handshake_tables]
