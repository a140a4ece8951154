"""The readable tables of balance.csv and handshakes.csv."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.quality import AS_GIVEN
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.handshakes.report.groups import RATIO, HandshakeGroup, about_keys, roles
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.cost_wording import (
    cost_name,
)
from pqcycles.report.document import Table
from pqcycles.report.frames import any_positive, first, having, table_of
from pqcycles.report.table_builder import (
    Cell,
    build_table,
    cost_column,
    differing,
    interval,
    numeric,
    text,
)
from pqcycles.util.numbers import listed

_PLACE = ("machine", "unit", "statistic")
_SCHEME = text("scheme", lambda r: wording.marked_scheme(r | {"scheme": wording.with_caveat(r)}))


def _build_cells(rows: pd.DataFrame) -> list[Cell]:
    named = [text("variant")] * (not having(rows, "variant").empty)
    return [_SCHEME, *named, *differing(rows, "compiler")]


def _ratio_cells(rows: pd.DataFrame, key: str, heading: str) -> list[Cell]:
    ends = partial(interval, key=key, prefix=f"{key}_")
    ratio = numeric(heading, partial(caveats.bare_ratio, column=key))
    return [ratio, *[numeric("95%", ends)] * any(map(ends, each_row(rows)))]


def _side_cells(rows: pd.DataFrame, side: str, unit: str, group: str) -> list[Cell]:
    """Only the columns that have a value in some row."""
    headings = {"cost": unit, "sends_bytes": "bytes", "per_second": "per second"}
    keys = {f"{side}_{quantity}": heading for quantity, heading in headings.items()}
    return [cost_column(keys[key], key, group) for key in keys if any_positive(rows, key)]


def _legend(rows: pd.DataFrame) -> str:
    notes = {
        "client_sends_bytes": " Bytes are those that the side sends.",
        "client_per_second": " Handshakes per second are for one core, by wall time.",
    }
    shown = "".join(note for key, note in notes.items() if any_positive(rows, key))
    return shown + about_keys(rows) + wording.marks_legend(rows)


def handshake_tables(analysis: Analysis) -> Iterator[Table]:
    if not (rows := table_of(analysis, "balance")).empty:
        yield balance_table(rows)
    if not (rows := table_of(analysis, "handshakes")).empty:
        hybrids = not having(rows, "hybrid_with").empty
        cells = [*differing(rows, *_PLACE), *_build_cells(rows)]
        cells += [*[text("hybrid with")] * hybrids, text("protocol")]
        for side in ("client", "server"):
            cells += _side_cells(rows, side, "cost", side)
        costs = cost_name(each_row(rows), listed(rows["unit"]))
        caption = f"What each side pays for a handshake, in {costs}; lower is better."
        caption += f" A hybrid is the {SUM_OF_PARTS}." * hybrids
        yield build_table("handshakes", caption + _legend(rows), rows, cells)


def balance_table(rows: pd.DataFrame) -> Table:
    rows = rows.fillna({"statistic": ""})  # an imported ratio may not name its statistic
    cells = [*differing(rows, *_PLACE), *_build_cells(rows)]
    if any_positive(rows, RATIO):
        cells += _ratio_cells(rows, RATIO, "(keygen + decaps) / encaps")
    cells += _ratio_cells(rows, "decaps_over_encaps", "decaps / encaps")
    is_named = not rows["statistic"].isin(["", AS_GIVEN]).any()
    of_what = f", by the {cost_name(each_row(rows))}" * is_named
    caption = f"The balance of each KEM{of_what}.{about_keys(rows)}"
    caption += wording.marks_legend(rows, caveats.ON_A_BOUND)
    return build_table("balance", caption, rows, cells)


def _role_cells(group: HandshakeGroup, rows: pd.DataFrame) -> list[Cell]:
    unit = first(group.rows, "unit")
    sides = [cell for role in roles() for cell in _side_cells(rows, role.side, unit, role.work)]
    return [*_build_cells(rows), *sides]


def alone_table(group: HandshakeGroup) -> Table:
    rows = group.alone
    who = " ".join(f"{role.work.capitalize()}: {role.players}." for role in roles())
    caption = (
        f"What each side pays for a handshake{group.on_machine}, in {group.costs}, with each KEM's "
        f"fastest build; lower is better. {who} The ratio is the first cost divided by the second.{_legend(rows)}"
    )
    cells = [*_role_cells(group, rows), *_ratio_cells(rows, RATIO, "ratio")]
    return build_table(f"handshakes.alone{group.suffix}", caption, rows, cells)


def hybrid_table(group: HandshakeGroup) -> Table:
    rows = group.hybrids
    caption = (
        f"What each side pays in a hybrid with {listed(rows['hybrid_with'])}{group.on_machine}, in "
        f"{group.costs}; lower is better. Each "
        f"value is the {SUM_OF_PARTS}: no hybrid was timed as a whole.{about_keys(rows)}"
        + wording.marks_legend(rows)
    )
    return build_table(f"handshakes.hybrid{group.suffix}", caption, rows, _role_cells(group, rows))
