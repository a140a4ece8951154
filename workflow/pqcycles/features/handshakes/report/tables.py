"""The readable tables of balance.csv and handshakes.csv."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.quality import AS_GIVEN, is_bound
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.handshakes.protocols import handshakes
from pqcycles.features.handshakes.report.groups import (
    RATIO,
    HandshakeGroup,
    about_keys,
    handshake_groups,
    roles,
)
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import caveats
from pqcycles.report.document import Table
from pqcycles.report.frames import any_positive, first, having
from pqcycles.report.prose import prose_of
from pqcycles.report.scheme_wording import marked, with_caveat
from pqcycles.report.table_builder import (
    Cell,
    build_table,
    cost_column,
    differing,
    formatted,
    interval,
    named,
    numeric,
    text,
)
from pqcycles.report.view import View
from pqcycles.util.numbers import count
from pqcycles.wording.labels import label, phrase

MOST_GROUPS = 4  # that get tables of their own
_PLACE = ("machine", "unit", "statistic")
_WORDS = prose_of(
    __file__,
    about_keys=about_keys,
    handshakes=handshakes,
    AS_GIVEN=AS_GIVEN,
    SUM_OF_PARTS=SUM_OF_PARTS,
)


def _build_cells(rows: pd.DataFrame) -> list[Cell]:
    variant = [] if having(rows, "variant").empty else [text("variant")]
    return [
        text("scheme", lambda row: marked(with_caveat(row), row)),
        *variant,
        *differing(rows, "compiler"),
    ]


def _hybrid_cells(rows: pd.DataFrame) -> list[Cell]:
    """The classical half, with its variant where imported results name one."""
    headings = {"hybrid_with": "hybrid with", "hybrid_variant": "its variant"}
    return [named(title, key) for key, title in headings.items() if not having(rows, key).empty]


def _ratio_cells(rows: pd.DataFrame, key: str, heading: str) -> list[Cell]:
    ends = partial(interval, key=key, prefix=f"{key}_")
    ratio = numeric(heading, partial(caveats.bare_ratio, column=key))
    return [ratio, numeric("95%", ends)] if any(map(ends, each_row(rows))) else [ratio]


def _side_cells(rows: pd.DataFrame, side: str, unit: str, group: str) -> list[Cell]:
    """Only the columns that have a value in some row."""
    cost, sent, rate, flag = (
        f"{side}_{name}" for name in ("cost", "sends_bytes", "per_second", "upper_bound")
    )

    def marked_rate(row: Row) -> str:
        return caveats.marked(caveats.ON_A_BOUND if is_bound(row, flag) else "", count(row[rate]))

    cells = {
        cost: cost_column(unit, cost, group, flag),
        sent: formatted("bytes", sent, count, group),
        rate: numeric("per second", marked_rate, group),
    }
    return [cell for key, cell in cells.items() if any_positive(rows, key)]


def handshake_tables(view: View) -> Iterator[Table]:
    if not (rows := view.table("balance")).empty:
        yield balance_table(view, rows)
    if not (rows := view.table("handshakes")).empty:
        cells = [*differing(rows, *_PLACE), *_build_cells(rows), *_hybrid_cells(rows)]
        cells += [text("protocol", _WORDS.protocol), text("group", _WORDS.group)]
        for side in ("client", "server"):
            cells += _side_cells(rows, side, "cost", side)
        yield build_table("handshakes", _WORDS.every_build(view, rows), rows, cells)
    for group in handshake_groups(view)[:MOST_GROUPS]:  # even if the paper omits their section
        yield from group_tables(view, group)


def balance_table(view: View, rows: pd.DataFrame) -> Table:
    rows = rows.fillna({"statistic": ""})  # an imported ratio may not name its statistic
    cells = [*differing(rows, *_PLACE), *_build_cells(rows)]
    if any_positive(rows, RATIO):
        cells += _ratio_cells(rows, RATIO, f"{label('keygen')} + {phrase('decaps')}")
    cells += _ratio_cells(rows, "decaps_over_encaps", label("decaps"))
    return build_table("balance", _WORDS.balance(view, rows), rows, cells)


def _role_cells(rows: pd.DataFrame, unit: str) -> list[Cell]:
    return [cell for role in roles() for cell in _side_cells(rows, role.side, unit, str(role))]


def group_tables(view: View, group: HandshakeGroup) -> Iterator[Table]:
    alone, hybrids, unit = group.alone, group.hybrids, first(group.rows, "unit")
    cells = [*_build_cells(alone), *_role_cells(alone, unit), *_ratio_cells(alone, RATIO, "ratio")]
    yield build_table(f"handshakes.alone{group.suffix}", _WORDS.alone(view, group), alone, cells)
    if not hybrids.empty:
        name, caption = f"handshakes.hybrid{group.suffix}", _WORDS.hybrids(view, group)
        hybrids = pd.concat([group.defined, group.undefined])
        cells = [text("group", _WORDS.group), *_build_cells(hybrids), *_hybrid_cells(hybrids)]
        yield build_table(name, caption, hybrids, [*cells, *_role_cells(hybrids, unit)])
