"""`bssl speed`, of BoringSSL and AWS-LC."""

import re

from pqcycles.importing.entries import Entry, Format, Found, numbered_lines

_ROW = r"Did ([1-9]\d{0,17}) (.{1,300}?) operations in (\d{1,18})us \("


def _read(text: str, found: Found) -> None:
    for place, line in numbered_lines(text):
        if (row := re.match(_ROW, line)) and not line.endswith("MB/s"):
            mean = 1000 * float(row[3]) / float(row[1])
            found.add(Entry("summary", place, {"mean": mean}, unit="ns", name=row[2]))


BSSL = Format(
    "bssl",
    "a mean: the wall time of a loop over its number of calls. With -threads, those are the calls of "
    "all threads, which the output does not show",
    _ROW,
    _read,
    unit="ns",
)
