"""How the cost of a KEM falls on the two sides of a handshake.

Operations are timed in separate processes, so the correlation of their errors is unknown. Intervals
are therefore combined end by end, which is valid for any correlation.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from pqcycles.analysis.columns import BUILD
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.frames import GROUP, in_groups, left_join, matched
from pqcycles.analysis.quality import UPPER_BOUND, inherited, worst_quality
from pqcycles.analysis.ratios import as_columns, estimate_in, worst_case_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.analysis.summary_rows import summary_rows
from pqcycles.features.handshakes.columns import table
from pqcycles.features.handshakes.protocols import handshakes
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.model.names import folded
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates

SUM_OF_PARTS = "sum of measured parts"
WITH_OWN_KEY = WITH_LOADED_KEY["decaps"][1]
_WORDS = Templates(__file__, WITH_OWN_KEY=WITH_OWN_KEY)
_SUMS = {"generating": ["keygen", "decaps"], "encapsulating": ["encaps"], "decaps": ["decaps"]}
_RATIOS = {"keygen_plus_decaps_over_encaps": "generating", "decaps_over_encaps": "decaps"}
_SENDS = {"generating": "public_key_bytes", "encapsulating": "ciphertext_bytes"}


def handshake_tables(context: AnalysisContext) -> AnalysisResult:
    summary, notices = context.tables["summary"], []
    if untimed := _lacking_kept_key(context):
        summary = summary[~summary["scheme"].isin(untimed)]
        notices.append(Notice("note", "handshakes", _WORDS.untimed, schemes=untimed))
    tables = {**context.tables, "summary": summary}
    return AnalysisResult(balance_tables(tables, map(dict, context.run.schemes)), notices)


def _lacking_kept_key(context: AnalysisContext) -> list[str]:
    """The KEMs with a build that can keep its key, and was timed only from the key's bytes."""
    can_keep = {
        job.scheme
        for _, job in context.jobs_of("")
        for gate in job.builds
        if gate.status == "ok" and "loaded keys" in gate.checks
    }
    timed = context.tables["summary"].groupby("scheme", sort=False)["operation"]
    return [
        str(scheme)
        for scheme, names in timed
        if scheme in can_keep
        and {"encaps", "decaps"} <= set(names)
        and WITH_OWN_KEY not in set(names)
    ]


def balance_tables(
    tables: Mapping[str, pd.DataFrame], schemes: Iterable[Mapping[str, Any]] = ()
) -> dict[str, pd.DataFrame]:
    """Only the table `summary` is required, and `sizes` adds the bytes. Empty without a KEM."""
    schemes = list(schemes)
    rows = summary_rows(tables["summary"], None, schemes)
    if not (rows["kind"] == "kem").any():
        return {}
    kems = _kems(rows[rows["kind"] == "kem"])
    same_as = {own["name"]: own.get("same_as") for own in schemes}
    kems["implements"] = [same_as.get(name) or name for name in kems["scheme"]]
    sizes = tables.get("sizes", pd.DataFrame(columns=["scheme"]))
    keys = [key for key in ("scheme", "variant", "compiler") if key in sizes]
    kems = left_join(kems, sizes.reindex(columns=[*keys, *_SENDS.values()]), keys)
    return {
        "balance": table("balance", map(_balance_row, each_row(kems))),
        "handshakes": table("handshakes", _handshake_rows(kems.dropna(subset="generating_cost"))),
    }


def _kems(rows: pd.DataFrame) -> pd.DataFrame:
    """One row per build that has encaps and decaps, with the figures of each of _SUMS."""
    rows = _handshake_operations(in_groups(rows, [*BUILD, "unit"]))
    builds = rows.assign(usable=rows["cost"].between(0, math.inf, "neither")).groupby(GROUP)
    kems = builds.first().assign(
        cost=builds["cost"].sum(),
        statistic=builds["statistic"].agg(combined_statistic),
        varies=builds["varies"].any(),
        upper_bound=builds[UPPER_BOUND].any(),
        quality=builds["quality"].agg(worst_quality),
        usable=builds["usable"].all(),
    )
    figures = _figures(rows)
    for name, operations in _SUMS.items():
        parts = figures[rows["operation"].isin(operations)].groupby(rows[GROUP])
        kems = kems.join(parts.sum(min_count=len(operations)).add_prefix(f"{name}_"))
    return kems[kems["usable"]].dropna(subset=["encapsulating_cost", "decaps_cost"])


def _handshake_operations(rows: pd.DataFrame) -> pd.DataFrame:
    """The side that generated the key still holds it, so its decaps uses a loaded key if the build
    has one. The other side gets the public key as bytes, and does pay for importing it."""
    keeps_key = rows[GROUP].isin(rows[GROUP][rows["operation"] == WITH_OWN_KEY])
    rows = rows.assign(decaps_operation=keeps_key.map({True: WITH_OWN_KEY, False: "decaps"}))
    is_decaps = rows["operation"] == rows["decaps_operation"]
    rows["operation"] = rows["operation"].mask(is_decaps, "decaps")
    return rows[is_decaps | rows["operation"].isin(["keygen", "encaps"])]


def _figures(rows: pd.DataFrame) -> pd.DataFrame:
    """The figures of each operation that can be added up."""
    has_interval = (rows["cost_ci_low"] > 0) & ~rows[UPPER_BOUND]
    return pd.DataFrame(
        {
            "cost": rows["cost"],
            "ci_low": rows["cost_low"].where(has_interval),
            "ci_high": rows["cost_high"].where(has_interval),
            "ns": rows["cost"] * rows["ns_per_unit"],
            "bounds": rows[UPPER_BOUND].astype(int),
        }
    )


def _balance_row(kem: Row) -> Row:
    below = estimate_in(kem, "encapsulating_cost", "encapsulating_")
    for column, name in _RATIOS.items():
        above = estimate_in(kem, f"{name}_cost", f"{name}_")
        kem |= as_columns(worst_case_ratio(above, below), column, f"{column}_")
    return kem


def _handshake_rows(kems: pd.DataFrame) -> Iterator[Row]:
    kems = in_groups(kems, ["machine", "unit", "scheme"])
    kems["fastest"] = kems.index.isin(kems.groupby(GROUP)["cost"].idxmin())
    kems = in_groups(kems, ["machine", "unit"])
    partners = _partners(kems)
    for number, kem in enumerate(each_row(kems)):
        yield from _protocol_rows(kem)
        for partner in partners.get(number, []):
            yield from _protocol_rows(kem, partner)


def takes_partner(kems: pd.DataFrame) -> "pd.Series[bool]":
    """Which KEMs can be the post-quantum half of a hybrid."""
    return ~kems["mathematics"].isin(["classical", "hybrid"])


def _partners(kems: pd.DataFrame) -> dict[int, list[Row]]:
    """The other half of each of a KEM's hybrids. It is the fastest build, of the same variant if
    possible, and then by the same compiler if possible."""
    kems = kems.assign(wanted=kems["implements"].map(folded).astype(object))  # even if empty
    post_quantum = kems[takes_partner(kems) & (kems["wanted"] != folded(handshakes().partner))]
    halves = post_quantum.assign(wanted=post_quantum["implements"].map(handshakes().partners_of))
    halves = halves.reset_index(names="kem").explode("wanted")
    halves["wanted"] = halves["wanted"].map(folded).astype(object)
    own, partners = matched(halves, kems, [GROUP, "wanted"])
    unlike = {f"other_{key}": own[key] != partners[key] for key in ("variant", "compiler")}
    partners = partners.assign(kem=own["kem"], **unlike).sort_values([*unlike, "cost"])
    best = partners.drop_duplicates(["kem", "wanted"]).sort_index()
    return grouped(each_row(best), lambda row: row["kem"])


def _protocol_rows(kem: Row, *partner: Row) -> Iterator[Row]:
    """One row per protocol, for a KEM alone or as a hybrid with its partner."""
    parts = (kem, *partner)
    common = kem | inherited(*parts) | {"varies": any(part["varies"] for part in parts)}
    common["statistic"] = combined_statistic(part["statistic"] for part in parts)
    common["hybrid_with"] = "".join(part["scheme"] for part in partner)
    common["hybrid_variant"] = "".join(part["variant"] for part in partner)
    common["note"] = SUM_OF_PARTS if partner else ""
    for title, protocol in handshakes().protocols.items():
        group = protocol.group_of(*(part["implements"] for part in parts))
        row: Row = common | {"protocol": title, "protocol_status": protocol.status, "group": group}
        row["defined_by"] = protocol.groups[group].defined_by if group else ""
        for side in ("client", "server"):
            role = "generating" if side == protocol.generating_side else "encapsulating"
            for name in ("cost", "ci_low", "ci_high", "ns", "bounds"):
                row[f"{side}_{name}"] = sum(part[f"{role}_{name}"] for part in parts)
            row[f"{side}_sends_bytes"] = sum(part[_SENDS[role]] for part in parts)
            row[f"{side}_per_second"] = 1e9 / row[f"{side}_ns"]
            row[f"{side}_upper_bound"] = row[f"{side}_bounds"] > 0
        yield row


TABLES = [handshake_tables]
