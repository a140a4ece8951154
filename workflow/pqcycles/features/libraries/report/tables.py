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
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import build_table, formatted, numeric, side_by_side, text
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import label

_BUILD = ["scheme", "variant"]
_SEED_ONLY = "\N{PILCROW SIGN}"
_WORDS = prose_of(__file__, SEED_ONLY=_SEED_ONLY)


def _margin(row: Row) -> str:
    return "" if math.isnan(share := margin(row)) else f"{math.ceil(1000 * share) / 10:.1f}"


def _library(row: Row) -> str:
    marks = (_SEED_ONLY if row["seed_only"] else "") + caveats.leak_mark(row)
    return label(row["variant"]).followed_by(marks)


def ranking_table(group: FamilyGroup) -> Table:
    rows = group.at(group.from_bytes)
    checks = group.of("optional_checks")
    described = group.of("implementations")[[*_BUILD, "seed_only"]]
    made = {(row.scheme, row.variant, row.check): row.made for row in checks.itertuples()}
    values = [
        numeric(group.unit, partial(caveats.cost, column="cost")),
        numeric("\N{PLUS-MINUS SIGN}%", _margin),
        formatted("rank", "rank", numbers.whole),
    ]

    def check(name: str, row: Row) -> str:
        return str(made.get((row["scheme"], row["variant"], name), numbers.NONE))

    cells = [text("Scheme"), text("Library", _library)]
    cells += side_by_side(values, "operation", group.from_bytes)
    cells += [
        text(name.removesuffix("-check").removesuffix("-test"), partial(check, name), "checks")
        for name in unique(checks["check"])
    ]
    rows = rows.merge(described)
    caption = _WORDS.ranking(replace(group, rows=rows), checks)
    table = build_table(f"libraries{group.suffix}", caption, rows, cells, line_per=_BUILD, nested=1)
    return replace(table, builds=())  # its own columns show the checks


def loaded_key_table(group: FamilyGroup) -> Table:
    columns = {"from bytes": "from_bytes", "load": "load", "loaded": "with_loaded_key"}
    values = [numeric(head, partial(caveats.cost, column=key)) for head, key in columns.items()]
    values.append(formatted("pays from", "pays_from", numbers.whole))
    cells = [text("Scheme"), text("Library", "variant")]
    cells += side_by_side(values, "operation", group.view.operations(group.rows))
    name, caption = f"loaded_keys{group.suffix}", _WORDS.loaded_keys(group)
    return build_table(name, caption, group.rows, cells, line_per=_BUILD, nested=1)


def room_table(group: FamilyGroup) -> Table:
    rows = group.of("sizes")
    columns = {"Code": "code_bytes", "Stack": "stack_bytes", "Heap": "heap_bytes"}
    values = [formatted(heading, key, numbers.whole) for heading, key in columns.items()]
    cells = [text("Library", "variant")]
    cells += side_by_side(values, "scheme", unique(rows["scheme"])[:3])
    return build_table(f"room{group.suffix}", _WORDS.room(group), rows, cells, line_per=["variant"])


def described_table(view: View, rows: pd.DataFrame) -> Table:
    families = {scheme.name: scheme.family for scheme in view.run.schemes}
    rows = rows.assign(family=rows["scheme"].map(families))
    keys = ["family", "variant", "source", "version", "code_path", "project_tool"]
    if rows["machine"].nunique() > 1:
        keys.insert(0, "machine")
    headings = {"variant": "Library", "code_path": "Code that ran", "project_tool": "Built by"}
    cells = [text(headings.get(key, key.capitalize()), key) for key in keys]
    caption = "Each library's source, and the version and code path that it reported when it ran."
    return build_table("implementations", caption, rows.drop_duplicates(keys), cells, nested=1)
