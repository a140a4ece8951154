"""All that paper/ takes from a run, apart from the sections of its results."""

from collections.abc import Sequence
from typing import Any

from pqcycles.analysis import conditions
from pqcycles.features import registry
from pqcycles.report.document import Section
from pqcycles.report.frames import unique
from pqcycles.report.platform import scheme_notes, timed_sources
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.stats.intervals import DRAWS
from pqcycles.stats.significance import ALPHA, SAME_WITHIN
from pqcycles.util.numbers import exact_percent, listed
from pqcycles.version import VERSION
from pqcycles.wording.citations import cite, cite_method, cite_specification, known_references
from pqcycles.wording.templates import pairs

_WORDS = prose_of(__file__)
_MOST_WORDS = 120  # of the abstract


def introduction(view: View) -> list[str]:
    run, machines = view.run, view.analysis.machines
    if not machines or view.costs.empty:
        return []
    timed, code = set(view.costs["scheme"]), timed_sources(view)
    families = [
        scheme.family + cite_specification(scheme.family, scheme.specification)
        for scheme in run.schemes
        if scheme.name in timed
    ]
    projects = [
        word + cite(reference)
        for word, reference in known_references("code").items()
        if code["implementation"].str.contains(word, regex=False).any()
    ]
    sources = unique(filter(None, code["source"]))
    checkouts = [source for source in run.sources if source.commit]
    is_seeded = conditions.are_all_seeded(machines)
    together = run.protocol.shares_process and not conditions.has_handshakes(machines)
    return [_WORDS.introduction(view, families, sources, checkouts, projects, is_seeded, together)]


def abstract(view: View, sections: Sequence[Section], scope: str) -> dict[str, list[str]]:
    """The question, what was timed, and as many answers as there is room for."""
    leading = [section for section in sections if section.part != "appendix"]
    answers = unique(text for section in leading for text in section.answer if text)
    topic = next((section.topic for section in leading if section.topic), "cycles")
    question = view.run.study.question or registry.topics()[topic].question
    setting = [question, scope] if answers and view.analysis.machines else [scope]
    kept: list[str] = []
    for text in (*answers[:1], *setting, *answers[1:]):
        if len(" ".join([*kept, text]).split()) <= _MOST_WORDS:
            kept.append(text)
    return {
        "abstract": [text for text in (*setting, *answers) if text in kept],
        "answer": [text for text in answers if text in kept],
    }


def shared_checks(view: View) -> list[str]:
    """The checks that every timed build passed."""
    jobs = (job for own in view.analysis.machines.values() for job in own)
    each = [gate.checks for job in jobs for gate in job.builds if gate.status == "ok"]
    return [check for check in each[0] if all(check in own for own in each)] if each else []


def notes(view: View) -> list[str]:
    """On the schemes and the labels."""
    run = view.run
    noted = (parts.noted_schemes(own) for parts, own in registry.reports(view))
    unnoted = set(run.study.schemes).difference(*noted)
    found = [*scheme_notes(view, unnoted), _WORDS.original_names(run.appearance.labels)]
    return list(filter(None, found))


def other_facts(view: View, sections: Sequence[Section]) -> dict[str, Any]:
    run, machines = view.run, view.analysis.machines
    compared = not (view.speedups.empty and view.control.empty)
    used = {"bootstrap": run.method.layouts == 1, "holm": compared}
    methods = [name for name in used if used[name] and machines and not view.costs.empty]
    families = listed((scheme.family for scheme in run.schemes), most=4)
    return {
        "title": run.study.title or f"The speed of {families}",
        "study": run.study.name,
        "version": VERSION,
        "notices": [notice.worded().model_dump() for notice in view.analysis.notices],
        "notes": notes(view),
        "cited": {name: cite_method(name) for name in methods},
        "timed": not (view.costs.empty and run.protocol.has_samples),
        "compared": compared,
        "controlled": not view.control.empty,
        "topics": [section.topic for section in sections],
        "virtual": any(jobs[0].virtual for jobs in machines.values()),
        "units": sorted(set(view.costs["unit"])),
        "checks": "; ".join(shared_checks(view)),
        "layouts": run.method.layouts,
        "block": run.method.block,
        "protocol": vars(run.protocol),
        "counts": {name: f"{number:,}" for name, number in run.method.counts.items()},
        "precision": exact_percent(run.study.precision),
        "budget": f"{run.study.budget:g}",
        "seed": str(run.method.seed),
        "unseeded": pairs(conditions.unseeded_builds(machines)),
        "perhaps-unseeded": pairs(conditions.builds_not_known_to_be_seeded(machines)),
        "handshakes": conditions.has_handshakes(machines),
        "threaded": pairs(conditions.threaded_builds(machines)),
        "draws": f"{DRAWS:,}",
        "same-within": exact_percent(SAME_WITHIN),
        "alpha": f"{ALPHA:g}",
    }
