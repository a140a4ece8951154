"""The output of `go test -bench`."""

import re
from dataclasses import replace
from itertools import groupby

from pqcycles.importing.entries import Format, Found, numbered_lines, of_repetitions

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
    runs: list[tuple[str, list[tuple[str, str, float]]]] = [("", [])]  # each of one package
    for place, line in numbered_lines(text):
        if row := re.match(_ROW, line):
            runs[-1][1].append((row[1], place, float(row[2])))
        elif re.match("pkg: |goos: |PASS$|ok ", line):
            runs.append((line if line.startswith("pkg: ") else runs[-1][0], []))
    packages = {package: at for at, (package, _) in enumerate(runs)}
    for package, rows in runs:
        names = without_cpus([name.removeprefix("_") for name, _, _ in rows])
        for name, own in groupby(zip(names, rows, strict=True), key=lambda pair: pair[0]):
            _, places, means = zip(*(row for _, row in own), strict=True)
            entry = of_repetitions(name, places, means)
            found.add(replace(entry, position=packages[package]))


GO_TESTING = Format(
    "go-testing",
    "the mean wall time of an iteration of a loop. With -count, a sample is one such mean, and the "
    "median and quartiles are of those",
    _ROW,
    _read,
    unit="ns",
)
