"""Published figures of threads, matched with ours by threads per physical core."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.summary_rows import grouped_rows, records
from pqcycles.features.threads.report.groups import FigureGroup
from pqcycles.model.typed import Typed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT

_INDEX = ROOT / "config" / "published" / "threads.yaml"


class Publication(Typed):
    author: str
    citation: str
    slowdowns: str
    latencies: str
    cores: int
    threads_of_a_core: int
    experiments: dict[str, str]
    schemes: dict[str, str]
    caveat: str

    def rows(self, file: str) -> Iterator[Row]:
        """Under our names."""
        for row in records(pd.read_csv(_INDEX.with_name(file))):
            share = max(1, row["threads"] / self.cores)
            yield row | {
                "scheme": self.schemes[row["scheme"]],
                "experiment": self.experiments.get(row.get("experiment", "")),
                "threads_per_core": share,
                "placement": self._placement(share),
            }

    def _placement(self, threads_per_core: float) -> str:
        if threads_per_core > self.threads_of_a_core:
            return "oversubscribed"
        return "siblings" if threads_per_core > 1 else "cores"


@cache
def publication() -> Publication:
    return Publication.parse(read_mapping(_INDEX), _INDEX)


def _beside(sheet: FigureGroup, file: str, *keys: str) -> Iterator[Row]:
    """Our rows, each with `theirs`. Of counts with a core to each thread, the largest is shown."""
    case = ("threads_per_core", *keys)
    theirs = grouped_rows(publication().rows(file), "scheme", *case)
    for (scheme, _, *rest), own in grouped_rows(sheet.rows, "scheme", "build", *case).items():
        ours = max(own, key=lambda row: row["threads"])
        if ours["threads"] > 1:
            yield from (ours | {"theirs": row} for row in theirs.get((scheme, *rest), []))


def latencies_beside(sheet: FigureGroup) -> list[Row]:
    return list(_beside(sheet, publication().latencies))


def slowdowns_beside(sheet: FigureGroup) -> list[Row]:
    return list(_beside(sheet, publication().slowdowns, "experiment", "operation"))
