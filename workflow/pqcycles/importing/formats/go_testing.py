"""The output of `go test -bench`."""

import re
from dataclasses import replace

from pqcycles.importing.benchmark_names import split_name
from pqcycles.importing.entries import Entry, Format, Found, numbered_lines, of_repetitions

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


def _read(text: str) -> Found:
    package = ""
    runs: dict[tuple[str, str], tuple[str, list[float]]] = {}
    for place, line in numbered_lines(text):
        if line.startswith("pkg: "):
            package = line
        elif row := re.match(_ROW, line):
            runs.setdefault((package, row[1]), (place, []))[1].append(float(row[2]))
    found = Found()
    unnamed: dict[str, int] = {}  # the packages whose benchmarks do not name a scheme
    for name, ((package, _), (place, means)) in zip(
        without_cpus([name for _, name in runs]), runs.items(), strict=True
    ):
        names, (values, samples) = split_name(name.removeprefix("_")), of_repetitions(means)
        position = 0 if names.scheme else unnamed.setdefault(package, len(unnamed))
        entry = Entry("summary", place, values, unit="ns", samples=samples, position=position)
        found.add(replace(entry, **names._asdict()))
    return found


GO_TESTING = Format(
    "go-testing",
    "the mean wall time of an iteration of a loop. With -count, a sample is one such mean, and the "
    "median and quartiles are of those",
    _ROW,
    _read,
    unit="ns",
)
