"""The public-key results of wolfSSL's wolfcrypt/benchmark."""

import re

from pqcycles.importing.entries import Entry, Format, Found, numbered_lines
from pqcycles.importing.vocabulary import RATE, as_cost

_ROW = (
    r"(\S.{0,60}?) +(\d{1,6}) +([a-z][a-z -]{0,30}?)(?: +[HS]W)? +\d{1,12} ops took +[\d.]+ sec, "
    r"avg +[\d.]+ ms, +(\d{1,15}(?:\.\d{1,9})?) ops/sec"
)


def _scheme(algorithm: str, strength: str) -> str:
    """The second column is ML-DSA's parameter set, but ML-KEM's security in bits."""
    words = algorithm.replace("[", " ").replace("]", " ").split()
    return "-".join(words if re.search(r"\d{3}", algorithm) else [*words, strength])


def _read(text: str, found: Found) -> None:
    """Reads the rates, since the times beside them are rounded to microseconds."""
    for place, line in numbered_lines(text):
        if row := re.match(_ROW, line):
            mean, unit = as_cost(float(row[4]), RATE)
            found.add(
                Entry("summary", place, {"mean": mean}, _scheme(row[1], row[2]), row[3], unit=unit)
            )


WOLFSSL = Format(
    "wolfssl",
    "a mean: the time of a loop over its number of calls, which use keys that are already loaded",
    _ROW,
    _read,
    unit="ns",
)
