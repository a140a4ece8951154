"""The console output of Criterion.rs."""

import re

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.importing.vocabulary import as_cost, known_unit

_TIME = r"(\d{1,15}(?:\.\d{1,9})?) +([^\s\]%]{1,12})"
_ROW = rf"(.{{0,300}}?)time: +\[{_TIME} +{_TIME} +{_TIME}\]"


def _read(text: str, found: Found) -> None:
    """The estimate stands between the ends of its interval. A long name has the line above."""
    above = ""
    for place, line in numbered_lines(text):
        if row := re.fullmatch(_ROW, line):
            if not (unit := known_unit(row[5])):
                raise Unreadable(f"`{row[5]}` is not a unit of time. Time by the clock.", place)
            # Its plug-ins that print `cycles` read the time-stamp counter.
            mean, unit = as_cost(float(row[4]), "ticks" if unit == "cycles" else unit)
            name = row[1].strip() or above
            found.add(Entry("summary", place, {"mean": mean}, unit=unit, name=name))
        above = line


CRITERION = Format(
    "criterion",
    "its estimate of the wall time of an iteration: the slope of a line through loops of growing "
    "length, or their mean if all had one length",
    _ROW,
    _read,
    unit="ns",
)
