"""The benchmarks of mlkem-native: bench_mlkem and bench_components_mlkem."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines

_MEDIAN = r"(\S{1,200})\s+cycles\s*=\s*"
_PERCENTILES = r"(\S{1,200})\s+percentiles:([\d\s]{1,300})"


def _read(text: str) -> Found:
    """Its percentiles are deciles and the 99th, from which no quartile follows."""
    found = Found()
    values: dict[str, dict[str, float]] = {}  # by operation
    columns: list[str] = []
    for place, line in numbered_lines(text):
        if said := re.fullmatch(_MEDIAN + "(.*)", line):
            if not re.fullmatch(r"\d{1,20}", said[2]):
                raise Unreadable("a whole number belongs here. Import the output unedited.", place)
            values[said[1]] = {"median": float(said[2])}
            found.add(Entry("summary", place, values[said[1]], operation=said[1]))
        elif line.startswith("percentile "):
            columns = [f"p{word}" for word in line.split()[1:]]
        elif (said := re.fullmatch(_PERCENTILES, line)) and said[1] in values:
            cells = said[2].split()
            if len(cells) == len(columns):  # long numbers run into each other
                given = zip(columns, map(float, cells), strict=True)
                values[said[1]].update((key, n) for key, n in given if key in ("p90", "p99"))
    return found


MLKEM_NATIVE = Format(
    "mlkem-native",
    "the median over batches of the mean of a batch, whose calls share one input and draw no "
    "randomness. On x86 with CYCLES=PMU its \u2018cycles\u2019 are ticks of the time-stamp counter",
    _MEDIAN + r"\d",
    _read,
    unit="ticks",
)
