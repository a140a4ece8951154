"""The benchmarks of mlkem-native: bench_mlkem and bench_components_mlkem."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines

_MEDIAN = r"(\S{1,200})\s+cycles\s*=\s*"
_PERCENTILES = r"(\S{1,200})\s+percentiles:([\d\s]{1,300})"


def _read(text: str) -> Found:
    """Its percentiles are deciles and the 99th, so it gives no quartiles."""
    found = Found()
    values: dict[str, dict[str, float]] = {}  # by operation
    columns: list[str] = []
    for place, line in numbered_lines(text):
        if match := re.fullmatch(_MEDIAN + "(.*)", line):
            if not re.fullmatch(r"\d{1,20}", match[2]):
                raise Unreadable("expected a whole number. Import the output unedited.", place)
            values[match[1]] = {"median": float(match[2])}
            found.add(Entry("summary", place, values[match[1]], operation=match[1]))
        elif line.startswith("percentile "):
            columns = [f"p{word}" for word in line.split()[1:]]
        elif (match := re.fullmatch(_PERCENTILES, line)) and match[1] in values:
            cells = match[2].split()
            if len(cells) == len(columns):  # long numbers run into each other
                given = zip(columns, map(float, cells), strict=True)
                values[match[1]].update((key, n) for key, n in given if key in ("p90", "p99"))
    return found


MLKEM_NATIVE = Format(
    "mlkem-native",
    "the median over batches of the mean of a batch, whose calls share one input and draw no "
    "randomness. On x86 with CYCLES=PMU its \u2018cycles\u2019 are ticks of the time-stamp counter",
    _MEDIAN + r"\d",
    _read,
    unit="ticks",
)
