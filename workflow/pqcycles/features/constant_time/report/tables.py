"""The readable tables of the check for timing leaks."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from pqcycles.analysis.leaks import VERDICT
from pqcycles.analysis.rows import Row, each_row
from pqcycles.build.toolchains.pins import by_release, release
from pqcycles.report import caveats
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.document import Table
from pqcycles.report.frames import by, in_order, unique
from pqcycles.report.naming import COMPILERS
from pqcycles.report.prose import SAY
from pqcycles.report.table_builder import build_table, differing, numeric, text
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.util.grouping import grouped
from pqcycles.wording.labels import label, phrase

PLACE = ["scheme", "verdict", "kind", "function", "file", "line"]


def place(row: Row) -> str:
    file = str(row["file"]).rpartition("/")[2]
    return file if pd.isna(row["line"]) else f"{file}:{row['line']:.0f}"


def _compilers_named(chosen: set[str], every: Iterable[str]) -> str:
    names: list[str] = []
    for family, own in grouped(by_release(every), lambda name: release(name)[0]).items():
        if len(own) > 1 and chosen.issuperset(own) and family in COMPILERS:
            names.append(f"every {COMPILERS[family]}")
        else:
            names += [phrase(name) for name in own if name in chosen]
    return numbers.listed(names, most=32)


def builds_named(rows: pd.DataFrame, every: pd.DataFrame) -> str:
    """Names the builds in `rows` briefly, given `every` build of their scheme."""
    if every["compiler"].nunique() == 1:
        return numbers.listed(map(phrase, rows["variant"]), most=12)
    variants: dict[str, list[str]] = {}
    for variant, own in by(in_order(rows, "variant", every["variant"]), "variant"):
        compilers = _compilers_named(set(own["compiler"]), every["compiler"])
        variants.setdefault(compilers, []).append(phrase(variant))
    return "; ".join(f"{numbers.listed(names, 12)} with {own}" for own, names in variants.items())


def fastest_table(view: View, rows: pd.DataFrame) -> Table:
    several = len(view.run.study.compilers) > 1

    def build(prefix: str, row: Row) -> str:
        if not isinstance(variant := row[f"{prefix}variant"], str):
            return "none"
        return (
            f"{phrase(variant)}, {phrase(row[f'{prefix}compiler'])}" if several else label(variant)
        )

    unit, clean = numbers.listed(rows["unit"]), "Fastest with none found"
    cells = [*differing(rows, "machine"), text("Scheme"), text("Operation")]
    cells += [
        text("Build", partial(build, ""), "Fastest"),
        numeric(unit, partial(caveats.cost, column="cost"), "Fastest"),
        text("Verdict", VERDICT, "Fastest"),
        text("Build", partial(build, "none_found_"), clean),
        numeric(unit, lambda row: numbers.count(row["none_found_cost"]), clean),
        numeric("Ratio", lambda row: numbers.ratio(row["none_found_cost"] / row["cost"]), clean),
    ]
    costs = cost_name(each_row(rows), unit)
    caption = (
        f"Each scheme's fastest build, and its fastest in which no leak was found, in {costs} "
        f"per call on {view.where(view.costs)}. Lower is better. {SAY.legend(rows)}"
    )
    return build_table("constant_time_fastest", caption.strip(), rows, cells)


def findings_table(findings: pd.DataFrame) -> Table:
    found = findings[findings["kind"] != ""]
    lines = [
        dict(zip(PLACE, key, strict=True))
        | {
            "operations": ", ".join(unique(own["operation"].map(phrase))),
            "builds": builds_named(own, findings[findings["scheme"] == key[0]]),
        }
        for key, own in found.groupby(PLACE, dropna=False)
    ]
    rows = in_order(
        pd.DataFrame(lines, columns=[*PLACE, "operations", "builds"]), "scheme", findings["scheme"]
    )
    cells = [*map(text, ("Scheme", "Verdict", "Kind", "Function")), text("Line", place)]
    caption = (
        "Where a secret reaches a branch, an address or a division. A leak was confirmed with two "
        "secrets; tables/constant_time.csv says why each of the others is only suspected."
    )
    cells += [text("Operations"), text("Builds")]
    return build_table("constant_time", caption, rows, cells, nested=2)


def exceptions_table(exceptions: pd.DataFrame) -> Table:
    keys = ["exception", "reason"]
    lines = [
        dict(zip(keys, key, strict=True))
        | {
            "schemes": numbers.listed(map(phrase, own["scheme"]), 200),
            "operations": numbers.listed(map(phrase, own["operation"])),
        }
        for key, own in exceptions.groupby(keys, sort=False)
    ]
    rows = pd.DataFrame(lines, columns=["schemes", "operations", *keys])
    cells = [
        text("Schemes"),
        text("Operations"),
        text("Taken as public", "exception"),
        text("Reason"),
    ]
    caption = "Everything that the check took to be public although it comes from a secret."
    return build_table("constant_time_exceptions", caption, rows, cells, nested=1)
