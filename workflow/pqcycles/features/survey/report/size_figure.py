"""Keys, ciphertexts and signatures beside code, stack and heap, a row for each scheme."""

import math
from collections.abc import Iterator

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.features.survey.report.groups import ComparisonGroup, kind_name, surveyed
from pqcycles.report.axes import label_below, legend_above, log_axis
from pqcycles.report.panels import LEAST_ROWS, MOST_ROWS, dot_key, dots, scheme_panels
from pqcycles.report.plot import Plot
from pqcycles.report.rows import pages

EXCHANGED = {
    "public_key_bytes": "public key",
    "secret_key_bytes": "secret key",
    "ciphertext_bytes": "ciphertext",
    "signature_bytes": "signature",
}
MEMORY = {"code_bytes": "code", "stack_bytes": "peak stack", "heap_bytes": "peak heap"}


def sized_fields(analysis: Analysis, least_schemes: int = 2) -> list[ComparisonGroup]:
    """Sizes are the same on every machine, so the first of each kind serves."""
    firsts: dict[str, ComparisonGroup] = {}
    for field in surveyed(analysis, least_schemes):
        if fastest_sizes(field):
            firsts.setdefault(field.kind, field)
    return list(firsts.values())


def fastest_sizes(field: ComparisonGroup) -> list[Row]:
    """Of each scheme's fastest build over its operations, fewest bytes on the wire first."""
    sizes = {(r["scheme"], r["variant"], r["compiler"]): r for r in field.rows("sizes")}
    chosen = {row["scheme"]: row for row in (*field.fastest, *field.rows("pareto"))}
    keys = ((scheme, row["variant"], row["compiler"]) for scheme, row in chosen.items())
    rows = [sizes[key] for key in keys if key in sizes]
    return sorted(rows, key=lambda row: row["wire_bytes"] if row["wire_bytes"] > 0 else math.inf)


def present(rows: list[Row], columns: dict[str, str]) -> dict[str, str]:
    return {key: name for key, name in columns.items() if any((row[key] or 0) > 0 for row in rows)}


def size_plots(analysis: Analysis) -> Iterator[Plot]:
    for field in sized_fields(analysis, LEAST_ROWS):
        rows = fastest_sizes(field)
        by_scheme = {row["scheme"]: row for row in rows}
        groups = {"keys and messages": present(rows, EXCHANGED), "memory": present(rows, MEMORY)}
        groups = {title: columns for title, columns in groups.items() if columns}
        names = {key: name for columns in groups.values() for key, name in columns.items()}
        for page, schemes in pages(list(by_scheme) if groups else [], MOST_ROWS):
            figure, panels = scheme_panels(schemes, list(groups))
            for panel, columns in zip(panels, groups.values(), strict=True):
                log_axis(panel, "x", [row[key] or 0 for row in rows for key in columns])
                for key in columns:
                    points = [(by_scheme[name][key] or 0, y) for y, name in enumerate(schemes)]
                    dots(panel, [(x, y) for x, y in points if x > 0], list(names).index(key))
            legend_above(figure, [(dot_key(n), name) for n, name in enumerate(names.values())])
            label_below(figure, "bytes")
            order = ", in order of bytes on the wire" * any(row["wire_bytes"] > 0 for row in rows)
            caption = (
                f"Sizes of the {kind_name(field.kind)}{order}. Memory is "
                "that of the fastest build. What is zero, or was not measured, has no mark."
            )
            yield Plot(".".join(map(str, ("sizes", field.kind, *page))), caption, figure)
