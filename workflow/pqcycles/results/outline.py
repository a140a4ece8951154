"""Decides which results lead the paper, and which go to its appendix."""

from collections.abc import Sequence
from dataclasses import replace

from pqcycles.features import registry
from pqcycles.model.topics import Topic
from pqcycles.report.document import Section
from pqcycles.report.view import MOST_CASES, View

# A run has these only if its study has their key.
_ASKED_FOR: Sequence[Topic] = ("leaks", "threads")
# These follow from a study's builds, and the first that it has is taken to be its subject.
_IMPLIED: Sequence[Topic] = ("libraries", "architectures", "compilers", "gap")
_SUPPORTING: Sequence[Topic] = ("instructions", "hardware")


def _default_focus(view: View, present: set[Topic | None]) -> list[Topic]:
    subjects = [topic for topic in _ASKED_FOR if topic in present]
    subjects = subjects or [topic for topic in _IMPLIED if topic in present][:1]
    is_broad = len(view.analysis.run.schemes) > MOST_CASES or "speedup" not in present
    if not subjects and is_broad and "rankings" in present:
        subjects = ["rankings", "sizes", "speedup"]
    return [*(subjects or ("steps", "speedup", "cycles", "published")), *_SUPPORTING]


def outline(view: View) -> list[Section]:
    """The sections in the paper's order."""
    every = [own for parts in registry.reports() for own in parts.paper_sections(view.analysis)]
    present = {section.topic for section in every}
    asked = [topic for topic in view.analysis.run.study.focus if topic in present]
    focus = dict.fromkeys(asked or _default_focus(view, present))
    # A comparison with published results of another topic does not bear on the study either.
    every = [
        replace(own, part="appendix") if own.topic not in (None, *focus) else own for own in every
    ]
    results = [own for own in every if own.part != "replication" or own.topic in asked]
    leading = [own for topic in focus for own in results if own.topic == topic] or results[:1]
    others = [own for own in every if not any(own is other for other in leading)]
    others.sort(key=lambda section: section.part == "appendix")
    return [*(replace(section, part="results") for section in leading), *others]
