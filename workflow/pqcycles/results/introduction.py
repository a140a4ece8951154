"""The paper's introduction and discussion, from the run's own records and results."""

from collections.abc import Iterator, Sequence

from pqcycles.analysis.conditions import are_all_seeded
from pqcycles.analysis.quality import estimated
from pqcycles.model.topics import QUESTIONS
from pqcycles.report.document import Section
from pqcycles.report.frames import unique, where
from pqcycles.report.operations import explained_operations
from pqcycles.report.platform import timed_sources
from pqcycles.report.view import View
from pqcycles.util.numbers import listed, percent, plural
from pqcycles.wording.citations import cite, cite_specification, known_references

_EVERY = 1000


def _families(view: View) -> Iterator[str]:
    timed = set(view.costs["scheme"])
    for scheme in (scheme for scheme in view.analysis.run.schemes if scheme.name in timed):
        yield scheme.family + cite_specification(scheme.family, scheme.specification)


def _code(view: View) -> Iterator[str]:
    rows = timed_sources(view)
    for word, reference in known_references("code").items():
        if rows["implementation"].str.contains(word).any():
            yield word + cite(reference)


def introduction(view: View, sections: Sequence[Section]) -> list[str]:
    run = view.analysis.run
    if run.imports or view.costs.empty:
        return []
    topics = (section.topic for section in sections if section.topic and section.part == "results")
    question = run.study.question or QUESTIONS[next(topics, "cycles")]
    builds = len(view.costs.drop_duplicates(["scheme", "variant", "compiler"]))
    emulated = len(where(view.analysis.tables["builds"], emulated=True, status="ok"))
    projects = listed(_code(view))
    sources = listed(unique(timed_sources(view)["source"]), most=4)
    alike = " and on the same inputs" if are_all_seeded(view.analysis.machines) else ""
    together = (
        f" The builds of a scheme were timed in one process, in turn{alike}, so "
        "that a change in the machine affects them alike."
    ) * (run.method.protocol == "paired" and builds > view.costs["scheme"].nunique())
    return [
        f"{question} To find out, we timed {plural(builds, 'build')} of "
        f"{listed(_families(view), _EVERY)} on {view.where(view.costs)}."
        + f" We also built {emulated} for other processors, which ran only under emulation."
        * bool(emulated)
        + f" The builds are of {sources}" * bool(sources)
        + f", with code from {projects}" * bool(sources and projects)
        + "." * bool(sources)
        + f" Each build first had to pass a test of correctness.{together}",
        *explained_operations(view),
    ]


def _precision(view: View) -> Iterator[str]:
    costs = estimated(view.costs)
    widths = ((costs["cost_ci_high"] - costs["cost_ci_low"]) / (2 * costs["cost"])).dropna()
    if view.analysis.run.imports or widths.empty:
        return
    text = (
        f"Half of the costs have a 95% interval within \N{PLUS-MINUS SIGN}{percent(widths.median())}, "
        f"and the widest is \N{PLUS-MINUS SIGN}{percent(widths.max())}."
    )
    if not (control := estimated(view.control)).empty:
        off = (control["speedup"] - 1).abs()
        text += (
            f" Two copies of one build typically differ by {percent(off.median())}, and at most by "
            f"{percent(off.max())}, which is the scale of our measurement error."
        )
    yield text


def discussion(view: View, sections: Sequence[Section]) -> list[str]:
    own = (
        text for section in sections if section.part != "appendix" for text in section.discussion
    )
    return [*filter(None, own), *_precision(view)]
