"""`openssl speed` on KEMs and signatures: standard output or error, with or without -mr."""

import re
from dataclasses import replace

from pqcycles.importing.entries import Entry, Format, Found, Unreadable, numbered_lines
from pqcycles.model.manifest import OPERATIONS

_NUMBER = r"(\d{1,15}(?:\.\d{1,15})?)"
_HEADING = r"keygen\s+(encaps|signs)\s+\w+\s+keygens/s"
_ROW = re.compile(rf"(\S+)(?:\s+\S+s){{3}}\s+{_NUMBER}\s+{_NUMBER}\s+{_NUMBER}")
_PROGRESS = (
    rf"Doing \S+ \w+ ops for \d+s: (\d{{1,15}}) (\S+) (?:KEM|signature) (\w+) ops in {_NUMBER}s"
)
_MR_ROW = rf"\+F(9|10):\d+:{_NUMBER}:{_NUMBER}:{_NUMBER}"
_MR_PROGRESS = rf"\+R(1[5-9]|20):(\d{{1,15}}):([^:]+):{_NUMBER}"
_HALF_A_DIGIT = 0.051  # of a rate in its table
_MR_OPERATIONS = dict(enumerate((*OPERATIONS["kem"], *OPERATIONS["signature"]), start=15))


def _entry(place: str, scheme: str, operation: str, calls: float, seconds: float) -> Entry:
    mean = 1e9 * seconds / calls if calls else 0
    rounding = _HALF_A_DIGIT * mean / 1e9
    return Entry("summary", place, {"mean": mean}, scheme, operation, unit="ns", rounding=rounding)


def _read(text: str, found: Found) -> None:
    """Reads the rates, since the times beside them are rounded to microseconds."""
    position = 0
    operations: tuple[str, ...] = ()
    for place, line in numbered_lines(text):
        if heading := re.match(_HEADING, line):
            operations = OPERATIONS["kem" if heading[1] == "encaps" else "signature"]
        elif operations and (row := _ROW.fullmatch(line)):
            for operation, rate in zip(operations, row.groups()[1:], strict=True):
                found.add(_entry(place, row[1], operation, float(rate), 1))
        elif row := re.fullmatch(_PROGRESS, line):
            found.add(_entry(place, row[2], row[3], float(row[1]), float(row[4])))
        elif row := re.fullmatch(_MR_PROGRESS, line):
            operation = _MR_OPERATIONS[int(row[1])]
            found.add(_entry(place, row[3], operation, float(row[2]), float(row[4])))
        elif row := re.fullmatch(_MR_ROW, line):
            names = OPERATIONS["kem" if row[1] == "9" else "signature"]
            for operation, rate in zip(names, row.groups()[1:], strict=True):
                entry = _entry(place, "", operation, float(rate), 1)
                found.add(replace(entry, position=position))
            position += 1
        elif re.match(r"\+F(9|10):", line) or (operations and re.match(r"\S+\s+\d+\.\d+s\s", line)):
            raise Unreadable("this row is damaged or cut short. Remove it.", place)
        elif re.match(
            r"Doing .* (keygen|encaps|decaps|signs|verify) ops for|\+R(1[5-9]|20):", line
        ):
            found.measured.append(place)  # it is incomplete
    # With both streams in one file, the progress lines have every result, and name their schemes.
    if position and any(entry.scheme for entry in found.entries):
        found.repeated += [entry.place for entry in found.entries if not entry.scheme]
        found.entries = [entry for entry in found.entries if entry.scheme]


OPENSSL = Format(
    "openssl",
    "a mean: the user CPU time of a loop, or with -elapsed its wall time, over its number of calls",
    "|".join([_HEADING, _PROGRESS, _MR_ROW, _MR_PROGRESS]),
    _read,
    unit="ns",
)
