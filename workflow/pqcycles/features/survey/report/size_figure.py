"""Keys, ciphertexts and signatures beside code, stack and heap, with one row per scheme."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.features.survey.report.groups import ComparisonGroup, kind_name, surveyed
from pqcycles.report import marks
from pqcycles.report.axes import log_axis
from pqcycles.report.frames import any_positive, pages
from pqcycles.report.panels import LEAST_ROWS, MOST_ROWS, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View

_WORDS = prose_of(__file__)
EXCHANGED = {
    "public_key_bytes": "public key",
    "secret_key_bytes": "secret key",
    "ciphertext_bytes": "ciphertext",
    "signature_bytes": "signature",
}
MEMORY = {"code_bytes": "code", "stack_bytes": "peak stack", "heap_bytes": "peak heap"}
_Titles = dict[str, dict[str, str]]  # the columns that each panel shows, with their names


def sized_groups(view: View, least_schemes: int = 2) -> list[ComparisonGroup]:
    """Sizes are the same on every machine, so this takes the first group of each kind."""
    firsts: dict[str, ComparisonGroup] = {}
    for group in surveyed(view, least_schemes):
        if not fastest_sizes(group).empty:
            firsts.setdefault(group.kind, group)
    return list(firsts.values())


def fastest_sizes(group: ComparisonGroup) -> pd.DataFrame:
    """The sizes of each scheme's fastest build, fewest bytes on the wire first."""
    keys = ["scheme", "variant", "compiler"]
    builds = pd.concat([group.fastest[keys], group.rows("pareto")[keys]])
    chosen = builds.groupby("scheme", sort=False, as_index=False).last()
    rows = chosen.merge(group.rows("sizes"), on=keys)
    return rows.sort_values("wire_bytes", key=lambda size: size.where(size > 0), kind="stable")


def present(rows: pd.DataFrame, columns: dict[str, str]) -> dict[str, str]:
    return {key: name for key, name in columns.items() if any_positive(rows, key)}


def size_plots(view: View) -> Iterator[Plot]:
    for group in sized_groups(view, LEAST_ROWS):
        rows = fastest_sizes(group)
        titles = {"keys and messages": present(rows, EXCHANGED), "memory": present(rows, MEMORY)}
        titles = {title: columns for title, columns in titles.items() if columns}
        caption = _WORDS.caption(kind_name(group.kind), any_positive(rows, "wire_bytes"))
        for name, page in pages(f"sizes.{group.kind}", rows, scheme=MOST_ROWS) if titles else ():
            yield Plot(name, caption, _draw(group, rows, list(page["scheme"]), titles))


def _draw(
    group: ComparisonGroup, rows: pd.DataFrame, schemes: list[str], titles: _Titles
) -> Figure:
    names = {key: name for columns in titles.values() for key, name in columns.items()}
    sizes = rows.melt("scheme", list(names), "size").astype({"value": float}).query("value > 0")
    sizes = marks.in_series(sizes, "size", legend=lambda key: names[key], spread=0)
    parts = [(title, sizes[sizes["size"].isin(list(keys))]) for title, keys in titles.items()]
    figure, panels = row_panels(parts, "scheme", schemes)
    for (panel, shown), (_, every) in zip(panels, parts, strict=True):
        log_axis(panel, "x", every["value"])
        marks.dots(panel, shown, "value")
    explain(figure, marks.series_keys(sizes), "bytes", group.view.where(group.fastest))
    return figure
