"""The benchmarks of mlkem-native and mldsa-native, including those of their components."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.importing.parameter_sets import ParameterSets

_RESULT = re.compile(r"(?<!\S)(\S{1,200})\s+cycles\s*(\(avg\)\s*)?=\s*(.*)")
_PERCENTILES = re.compile(r"(\S{1,200})\s+percentiles:([\d\s]{1,300})")
_KEPT = {"p50": "median", "p90": "p90", "p99": "p99"}
_TICKS = "On x86 with CYCLES=PMU its \u2018cycles\u2019 are ticks of the time-stamp counter"


def _read(text: str, found: Found) -> None:
    """The percentiles are deciles and the 99th, so there are no quartiles."""
    sets, columns = ParameterSets(), list[str]()
    latest: dict[str, tuple[dict[str, float], list[str]]] = {}  # the values and lines of each
    for place, line in numbered_lines(text):
        if match := _RESULT.search(line[:1000]):
            if not re.fullmatch(r"\d{1,20}", match[3]):
                if match.start():
                    continue  # other text, which is listed as left out
                raise Unreadable("expected a whole number. Import the output unedited.", place)
            if match.start():  # the test script's own line runs into the first result
                sets.note(line[: match.start()])
            values, lines = {"mean" if match[2] else "median": float(match[3])}, [place]
            latest[match[1]] = values, lines
            found.add(sets.placed(Entry("summary", place, values, operation=match[1], lines=lines)))
        elif line.startswith("percentile "):
            columns = [f"p{word}" for word in line.split()[1:]]
            found.repeated.append(place)
        elif (match := _PERCENTILES.fullmatch(line)) and match[1] in latest:
            values, lines = latest.pop(match[1])
            if len(cells := match[2].split()) == len(columns):  # long numbers run into each other
                lines.append(place)
                for column, cell in zip(columns, cells, strict=True):
                    if column in _KEPT:
                        values.setdefault(_KEPT[column], float(cell))
        else:
            sets.note(line)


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
