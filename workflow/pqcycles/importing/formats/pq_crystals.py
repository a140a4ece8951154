"""test_speed of pq-crystals' Kyber and Dilithium, and of the many schemes that borrow it."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.importing.parameter_sets import ParameterSets

_STATISTIC = re.compile(r"(median|average):\s*(.*)")
_WRAPPED = 2**63  # it subtracts the clock's overhead from unsigned numbers


def _read(text: str, found: Found) -> None:
    sets, name, lines = ParameterSets(own_lines=1), "", list[str]()
    values: dict[str, float] = {}
    for place, line in numbered_lines(text):
        if not (match := _STATISTIC.fullmatch(line)):
            name, values, lines = line.rstrip(": "), {}, []
            sets.note(line)
            continue
        column = "median" if match[1] == "median" else "mean"
        number = re.fullmatch(r"(\d{1,20})\s*cycles(/ticks)?", match[2])
        if not number or not name or column in values:
            raise Unreadable(
                "test_speed prints a name, then `median: N cycles/ticks` and the average. "
                "Import its output unedited.",
                place,
            )
        if not values:
            found.add(sets.placed(Entry("summary", place, values, operation=name, lines=lines)))
        lines.append(place)
        values[column] = float(number[1]) if int(number[1]) < _WRAPPED else 0


PQ_CRYSTALS = Format(
    "pq-crystals",
    "the median and mean of successive calls timed one by one, less the cost of reading the clock. "
    "It counts ticks of the time-stamp counter unless it was built with USE_RDPMC",
    r"median:\s*\d+\s*cycles",
    _read,
    unit="ticks",
)
