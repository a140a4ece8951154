"""The readable tables that compare libraries."""

import math
from dataclasses import replace
from functools import partial

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.features.libraries.margin import margin
from pqcycles.features.libraries.report.groups import FamilyGroup
from pqcycles.report import caveats
from pqcycles.report.document import Table
from pqcycles.report.frames import unique
from pqcycles.report.scheme_wording import leak_legend, whole_number
from pqcycles.report.table_builder import across, build_table, formatted, numeric, text
from pqcycles.report.view import View
from pqcycles.util import numbers

_BUILD = ["scheme", "variant"]
_SEED_ONLY = "\N{PILCROW SIGN}"


def _margin(row: Row) -> str:
    return "" if math.isnan(share := margin(row)) else f"{math.ceil(1000 * share) / 10:.1f}"


def ranking_table(group: FamilyGroup) -> Table:
    rows = group.at(group.from_bytes)
    checks = group.of("optional_checks")
    described = group.of("implementations")[[*_BUILD, "seed_only"]]
    made = {(row.scheme, row.variant, row.check): row.made for row in checks.itertuples()}
    values = [
        numeric(group.unit, partial(caveats.cost, column="cost")),
        numeric("\N{PLUS-MINUS SIGN}%", _margin),
        formatted("rank", "rank", whole_number),
    ]

    def check(name: str, row: Row) -> str:
        return str(made.get((row["scheme"], row["variant"], name), numbers.NONE))

    cells = [
        text("Scheme"),
        text(
            "Library", lambda r: r["variant"] + _SEED_ONLY * r["seed_only"] + caveats.leak_mark(r)
        ),
    ]
    cells += [cell for name in group.from_bytes for cell in across(values, name, operation=name)]
    cells += [
        text(name.removesuffix("-check").removesuffix("-test"), partial(check, name), "checks")
        for name in unique(checks["check"])
    ]
    rows = rows.merge(described)
    caption = (
        f"{replace(group, rows=rows).costs} per call from bytes to bytes, with the 95% interval and the rank, on "
        f"{group.view.where(rows)}. Lower is better. Builds that "
        "do not clearly differ share a rank."
        + " The last columns say which optional checks each makes." * (not checks.empty)
        + (
            f" {_SEED_ONLY} marks a library whose public interface takes only a seed as the secret "
            "key; the expanded form was read through an internal function."
        )
        * bool(rows["seed_only"].any())
        + caveats.legend(rows, caveats.AT_MOST)
        + leak_legend(rows)
    )
    table = build_table(f"libraries{group.suffix}", caption, rows, cells, line_per=_BUILD, nested=1)
    return replace(table, builds=())  # its own columns show the checks


def loaded_key_table(group: FamilyGroup) -> Table:
    columns = {"from bytes": "from_bytes", "load": "load", "loaded": "with_loaded_key"}
    values = [numeric(head, partial(caveats.cost, column=key)) for head, key in columns.items()]
    values.append(formatted("pays from", "pays_from", whole_number))
    operations = group.view.operations(group.rows)
    cells = [text("Scheme"), text("Library", "variant")]
    cells += [cell for name in operations for cell in across(values, name, operation=name)]
    caption = (
        f"{group.costs} for a call from bytes, for loading and releasing its key, and for a "
        f"call with that key loaded, on {group.view.where(group.rows)}. Lower is better."
        " \u2018Pays from\u2019 is the number of uses from which keeping the key is "
        "clearly cheaper; a dash means that no gain is clear."
        + caveats.legend(group.rows, caveats.AT_MOST)
    )
    name = f"loaded_keys{group.suffix}"
    return build_table(name, caption, group.rows, cells, line_per=_BUILD, nested=1)


def room_table(group: FamilyGroup) -> Table:
    rows = group.of("sizes")
    columns = {"Code": "code_bytes", "Stack": "stack_bytes", "Heap": "heap_bytes"}
    values = [formatted(heading, key, whole_number) for heading, key in columns.items()]
    cells = [text("Library", "variant")]
    cells += [
        cell for name in unique(rows["scheme"])[:3] for cell in across(values, name, scheme=name)
    ]
    caption = (
        f"Bytes of code that linking {group.family} brings in, and the peak stack and heap of any "
        "call from bytes. Lower is better. The code of a shared library is not counted."
    )
    return build_table(f"room{group.suffix}", caption, rows, cells, line_per=["variant"])


def described_table(view: View, rows: pd.DataFrame) -> Table:
    families = {scheme.name: scheme.family for scheme in view.analysis.run.schemes}
    rows = rows.assign(family=rows["scheme"].map(families))
    keys = ["family", "variant", "source", "version", "code_path", "project_tool"]
    keys = ["machine"] * (rows["machine"].nunique() > 1) + keys
    headings = {"variant": "Library", "code_path": "Code that ran", "project_tool": "Built by"}
    cells = [text(headings.get(key, key.capitalize()), key) for key in keys]
    caption = "Each library's source, and the version and code path that it reported when it ran."
    return build_table("implementations", caption, rows.drop_duplicates(keys), cells, nested=1)
