"""The output of `go test -bench`."""

import re
from dataclasses import replace
from itertools import groupby

from pqcycles.importing.entries import Format, Found, of_repetitions

_ROW = r"Benchmark(\S{1,300})\s+\d{1,15}\s+(\d{1,18}(?:\.\d{1,9})?) ns/op"
# The ends of names such as ML-DSA-44, HQC-128 and Falcon-512, which are not numbers of CPUs.
_PARAMETER_SET = re.compile(r"(?:[A-Z]-(?:44|65|87|128|192|256)|-(?:512|768|1024))$")


def without_cpus(names: list[str]) -> list[str]:
    """Go appends -GOMAXPROCS to every name, unless that is 1."""
    endings = {name.rpartition("-")[2] for name in names}
    if len(endings) > 1 or not all(re.search(r".-\d+$", name) for name in names):
        return names
    if any(map(_PARAMETER_SET.search, names)):
        return names
    return [name.rpartition("-")[0] for name in names]


def _read(text: str, found: Found) -> None:
    """With -count, a benchmark's repetitions follow each other directly."""
    package, packages = "", {"": 0}
    lines = ((f"line {at}", own.strip()) for at, own in enumerate(text.split("\n"), start=1))
    matched = ((place, line, re.match(_ROW, line)) for place, line in lines)
    for _, stretch in groupby(matched, key=lambda own: own[2] is None):
        rows = []
        for place, line, row in stretch:
            package = line if line.startswith("pkg: ") else package
            rows += [(row[1].removeprefix("_"), place, float(row[2]))] if row else []
        names = without_cpus([name for name, _, _ in rows])
        for name, own in groupby(zip(names, rows, strict=True), key=lambda pair: pair[0]):
            _, places, means = zip(*(row for _, row in own), strict=True)
            position = packages.setdefault(package, len(packages))
            found.add(replace(of_repetitions(name, places, means), position=position))


GO_TESTING = Format(
    "go-testing",
    "the mean wall time of an iteration of a loop. With -count, a sample is one such mean, and the "
    "median and quartiles are of those",
    _ROW,
    _read,
    unit="ns",
)
