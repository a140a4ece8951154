"""The sections on timing leaks."""

from collections.abc import Iterator

from pqcycles.analysis.leaks import LEAK, NONE_FOUND, SUSPECTED, UNCHECKED, VERDICT
from pqcycles.features.constant_time.report import tables
from pqcycles.features.constant_time.report.rows import checked_builds, fastest_builds
from pqcycles.report.document import Block, Bullets, Figures, Section
from pqcycles.report.frames import by, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View

_WORDS = prose_of(
    __file__, LEAK=LEAK, SUSPECTED=SUSPECTED, UNCHECKED=UNCHECKED, NONE_FOUND=NONE_FOUND
)


def leak_sections(view: View) -> Iterator[Section]:
    if (builds := checked_builds(view)).empty:
        return
    findings, fastest = view.tables[VERDICT], fastest_builds(builds)
    leaks = [
        _WORDS.leak(scheme, kind, own["function"], tables.builds_named(own, every))
        for scheme, every in by(findings, "scheme")
        for kind, own in by(where(every, verdict=LEAK), "kind")
    ]
    blocks: list[Block] = [_WORDS.method(), _WORDS.finding(builds, fastest), Bullets(leaks)]
    blocks += [Figures("constant_time"), tables.fastest_table(view, fastest)]
    yield Section("Timing leaks", blocks, "leaks", [_WORDS.answer(builds, fastest)])
    exceptions = tables.exceptions_table(view.tables["constant_time_exceptions"])
    found = if_short(tables.findings_table(findings), file_type="csv")
    yield Section("Lines at fault, and what was taken as public", [found, exceptions])
