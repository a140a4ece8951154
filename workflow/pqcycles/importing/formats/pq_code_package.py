"""The benchmarks of mlkem-native and mldsa-native, including those of their components."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.importing.parameter_sets import ParameterSets

_RESULT = re.compile(r"(\S{1,200})\s+cycles\s*(\(avg\)\s*)?=\s*(.*)")
_PERCENTILES = re.compile(r"(\S{1,200})\s+percentiles:([\d\s]{1,300})")
_KEPT = {"p50": "median", "p90": "p90", "p99": "p99"}
_TICKS = "On x86 with CYCLES=PMU its \u2018cycles\u2019 are ticks of the time-stamp counter"


def _read(text: str) -> Found:
    """The percentiles are deciles and the 99th, so there are no quartiles."""
    found, sets = Found(), ParameterSets()
    values: dict[str, dict[str, float]] = {}  # of the latest result of each operation
    columns: list[str] = []
    for place, line in numbered_lines(text):
        if match := _RESULT.fullmatch(line):
            if not re.fullmatch(r"\d{1,20}", match[3]):
                raise Unreadable("expected a whole number. Import the output unedited.", place)
            values[match[1]] = {"mean" if match[2] else "median": float(match[3])}
            found.add(sets.placed(Entry("summary", place, values[match[1]], operation=match[1])))
        elif line.startswith("percentile "):
            columns = [f"p{word}" for word in line.split()[1:]]
        elif (match := _PERCENTILES.fullmatch(line)) and match[1] in values:
            cells = match[2].split()
            if len(cells) == len(columns):  # long numbers run into each other
                for column, cell in zip(columns, cells, strict=True):
                    if column in _KEPT:
                        values[match[1]].setdefault(_KEPT[column], float(cell))
        else:
            sets.note(line)
    return found


MLKEM_NATIVE = Format(
    "mlkem-native",
    "the median over batches of the mean of a batch, whose calls share one input and draw no "
    f"randomness. {_TICKS}",
    r"\S{1,200}\s+cycles\s*=\s*\d",
    _read,
    unit="ticks",
)
MLDSA_NATIVE = Format(
    "mldsa-native",
    "the mean over all calls, and percentiles of the means of batches, whose calls share one input "
    f"and draw no randomness. {_TICKS}",
    r"\S{1,200}\s+cycles\s*\(avg\)\s*=\s*\d",
    _read,
    unit="ticks",
)
