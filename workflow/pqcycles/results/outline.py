"""Decides which results lead the paper, and which go to its appendix."""

from collections.abc import Iterator
from dataclasses import replace

from pqcycles.features import registry
from pqcycles.model.topics import Leads
from pqcycles.report.document import Section
from pqcycles.report.view import MOST_CASES, View


def _default_focus(view: View, present: set[str | None]) -> list[str]:
    def topics(when: Leads) -> list[str]:
        return [topic.name for topic in registry.topics().values() if when in topic.leads]

    def leading(when: Leads) -> list[str]:
        return [name for name in topics(when) if name in present]

    subjects = leading(Leads.ALWAYS) or leading(Leads.IF_FIRST)[:1]
    is_broad = len(view.run.schemes) > MOST_CASES or not view.main_step
    if not subjects and is_broad and topics(Leads.A_SURVEY)[0] in present:
        subjects = leading(Leads.A_SURVEY)
    return [*(subjects or leading(Leads.OTHERWISE)), *leading(Leads.IN_SUPPORT)]


def _sections(view: View) -> Iterator[Section]:
    """An unwanted one is never made, because making it adds its citations to the references."""
    is_imported = not view.run.protocol.has_samples  # and so has no study that gives a focus
    for parts, own in registry.reports(view):
        if is_imported or parts.only_in_focus in ("", *view.run.study.focus):
            yield from (section for make in parts.sections for section in make(own))


def outline(view: View) -> list[Section]:
    """The sections in the paper's order."""
    every = list(_sections(view))
    present = {section.topic for section in every}
    if undeclared := present - {None, *registry.topics()}:
        raise LookupError(f"no feature declares the topics {undeclared}")
    asked = [topic for topic in view.run.study.focus if topic in present]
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
