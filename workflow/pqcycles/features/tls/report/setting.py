"""The handshakes of one machine and compiler, which are shown side by side."""

import math
from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.quality import estimated, inherited
from pqcycles.analysis.rows import each_row
from pqcycles.features.tls.cases import FULL, Case
from pqcycles.report.frames import figure_groups, first, geometric_ranking, in_order, unique, where
from pqcycles.report.view import View

# RFC 6928, with the segments of Ethernet, IPv4 and TCP without options.
WINDOW_SEGMENTS, SEGMENT_BYTES = 10, 1460
WINDOW_BYTES = WINDOW_SEGMENTS * SEGMENT_BYTES


@dataclass(frozen=True)
class Setting:
    view: View
    suffix: str
    rows: pd.DataFrame

    @property
    def unit(self) -> str:
        return str(first(self.rows, "unit"))

    @property
    def libraries(self) -> list[str]:
        return [own for own in self.view.run.study.variants if own in set(self.rows["library"])]

    @property
    def extras(self) -> pd.DataFrame:
        return self._own("tls_extra")

    @property
    def sums(self) -> pd.DataFrame:
        return self._own("tls_sums")

    @property
    def flights(self) -> pd.DataFrame:
        """The server's largest first flight in each full handshake."""
        rows = where(self.rows, side="server", mode=FULL).dropna(subset="first_flight_bytes")
        largest = rows.loc[rows.groupby("handshake", sort=False)["first_flight_bytes"].idxmax()]
        segments = [math.ceil(size / SEGMENT_BYTES) for size in largest["first_flight_bytes"]]
        return largest.assign(segments=segments)

    def balance(self, rows: pd.DataFrame, column: str = "cost") -> pd.DataFrame:
        """The client's rows, with their `balance`: `column` over that of the server."""
        servers = {(r["library"], r["handshake"]): r for r in each_row(where(rows, side="server"))}
        found = [
            row | inherited(row, server) | {"balance": row[column] / server[column]}
            for row in each_row(where(rows, side="client"))
            if (server := servers.get((row["library"], row["handshake"])))
        ]
        return pd.DataFrame(found, columns=[*rows.columns, "balance"])

    def ranking(self, side: str) -> list[tuple[str, float]]:
        """Empty unless two libraries can be compared."""
        order = geometric_ranking(where(self.rows, side=side), "library", ["handshake"])
        return order if len(order) > 1 else []

    def cheapest(self, side: str) -> list[str]:
        """The first of the ranking, and any that lies within their usual intervals of it."""
        rows = estimated(where(self.rows, side=side))
        margin = (rows["ci_high"] / rows["cost"]).groupby(rows["library"]).mean()
        (best, _), *others = self.ranking(side)
        return [best, *(name for name, ratio in others if ratio <= margin[best] * margin[name])]

    def _own(self, table: str) -> pd.DataFrame:
        same = {key: first(self.rows, key) for key in ("machine", "compiler")}
        rows = _labelled(where(self.view.tables[table], **same))
        return in_order(rows, "handshake", unique(self.rows["handshake"]))


def _labelled(rows: pd.DataFrame) -> pd.DataFrame:
    cases = map(Case._make, rows[list(Case._fields)].to_numpy())
    return rows.assign(handshake=[case.label for case in cases])


def settings(view: View) -> list[Setting]:
    if (rows := view.table("tls")).empty:
        return []
    rows = in_order(_labelled(rows), "scheme", view.run.study.schemes)
    return [Setting(view, *group) for group in figure_groups(rows, "machine", "compiler")]
