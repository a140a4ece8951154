"""The sections on timing leaks."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.leaks import LEAK, NONE_FOUND, SUSPECTED, UNCHECKED, VERDICT
from pqcycles.analysis.rows import each_row
from pqcycles.features.constant_time.report import tables
from pqcycles.features.constant_time.report.rows import checked_builds, fastest_builds
from pqcycles.report.document import Bullets, Figures, Section
from pqcycles.report.findings import times
from pqcycles.report.frames import by, where
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View
from pqcycles.util.numbers import listed, plural
from pqcycles.wording.citations import cite_method

_TALLY = {
    LEAK: "a confirmed timing leak in {}",
    SUSPECTED: "only unconfirmed suspicions in {}",
    NONE_FOUND: "nothing in {}",
}
_WHAT = {"branch": "branches on", "address": "indexes memory by", "division": "divides"}
_METHOD = (
    f"The binary that was timed ran under Valgrind's memcheck{cite_method('memcheck')} with its "
    "secret key and its random bytes marked. Each branch and address that memcheck reported, and "
    "each integer division that ran, was then watched natively for several "
    "secrets with the same public inputs. It is a leak "
    "only if two of them made it differ. An operation that ran other instructions natively than "
    "under Valgrind counts as unchecked. \u2018None found\u2019 is not a proof of constant time: the "
    "check sees only the paths that ran, and neither speculation, nor power, nor instructions other "
    "than division whose time depends on their operands. Nor does it show that a leak can be exploited."
)


def _tally(builds: pd.DataFrame) -> str:
    counts = Counter(builds[VERDICT])
    found = [text.format(counts[verdict]) for verdict, text in _TALLY.items() if counts[verdict]]
    if not found:
        return "No build could be checked for timing leaks."
    unchecked = f" Another {counts[UNCHECKED]} could not be checked." * bool(counts[UNCHECKED])
    checked = plural(len(builds) - counts[UNCHECKED], "build")
    return f"Checking the machine code of {checked} found {listed(found)}.{unchecked}"


def _where_and_price(builds: pd.DataFrame) -> Iterator[str]:
    leaking = builds[VERDICT] == LEAK
    shares = [
        f"{leaking[own.index].sum()} of {len(own)} builds of {scheme}"
        for scheme, own in by(builds, "scheme")
        if leaking[own.index].any()
    ]
    if shares:
        yield f"The leaks are in {listed(shares)}."
    fastest = fastest_builds(builds)
    for row in each_row(fastest[fastest[VERDICT] == LEAK])[:3]:
        ratio = row["none_found_cost"] / row["cost"]
        other = f"the fastest with none found takes {times(ratio)} as long for {row['operation']}"
        yield f"The fastest build of {row['scheme']} leaks, and " + (
            f"{other}." if ratio > 0 else "no build of it is free of findings."
        )
    if shares and not fastest.empty and not (fastest[VERDICT] == LEAK).any():
        yield "No scheme's fastest build is among them."


def headline(view: View) -> Iterator[str]:
    if not (builds := checked_builds(view)).empty:
        yield " ".join([_tally(builds), *_where_and_price(builds)])


def _leaks(findings: pd.DataFrame) -> Iterator[str]:
    for scheme, every in by(findings, "scheme"):
        for kind, own in by(where(every, verdict=LEAK), "kind"):
            yield (
                f"{scheme} {_WHAT[kind]} secret data in {listed(own['function'], most=5)}, when "
                f"built as {tables.builds_named(own, every)}."
            )


def _discussion(builds: pd.DataFrame) -> Iterator[str]:
    verdicts = {name: set(own[VERDICT]) for name, own in by(builds, "scheme")}
    if mixed := [
        name for name, own in verdicts.items() if LEAK in own and own & {NONE_FOUND, SUSPECTED}
    ]:
        yield (
            f"The same source of {listed(mixed)} leaks in some builds and not in others. A verdict "
            "therefore belongs to a binary, and must be renewed with each compiler and set of flags."
        )
    if clean := [name for name, own in verdicts.items() if own == {NONE_FOUND}]:
        yield f"Nothing was found in any build of {listed(clean)}."


def leak_sections(view: View) -> Iterator[Section]:
    if (builds := checked_builds(view)).empty:
        return
    findings = view.analysis.tables[VERDICT]
    yield Section(
        "Timing leaks",
        [
            *headline(view),
            Bullets(list(_leaks(findings))),
            Figures("constant_time"),
            tables.fastest_table(view, fastest_builds(builds)),
            _METHOD,
        ],
        "leaks",
        list(headline(view)),
        list(_discussion(builds)),
    )
    exceptions = tables.exceptions_table(view.analysis.tables["constant_time_exceptions"])
    found = if_short(tables.findings_table(findings), file_type="csv")
    yield Section("Lines at fault, and what was taken as public", [found, exceptions])
