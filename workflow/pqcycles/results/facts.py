"""All that paper/ takes from a run, apart from the sections of its results."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from pqcycles.analysis import conditions
from pqcycles.features import registry
from pqcycles.report.citations import cite_method
from pqcycles.report.document import Section
from pqcycles.report.frames import where
from pqcycles.report.platform import scheme_notes, scope
from pqcycles.report.view import View
from pqcycles.results.introduction import discussion, introduction
from pqcycles.stats.intervals import DRAWS
from pqcycles.stats.significance import ALPHA, SAME_WITHIN
from pqcycles.util.numbers import listed, plural
from pqcycles.version import VERSION

_MOST_WARNINGS = 6  # that the first page has room for
_LONGEST_WARNING = 110
_MOST_ANSWERS = 4
_TRIPS = re.compile(r"\d+ round trips")

Edit = Callable[[str], str]


def in_one_line(warning: str) -> str:
    """Its first sentence without the brackets, or else only what comes before a colon."""
    line = re.sub(r" \([^()]*\)", "", re.split(r"\.(?: |$)", warning)[0])
    if (
        len(line) > _LONGEST_WARNING
        and len(start := line.partition(": ")[0]) > _LONGEST_WARNING / 4
    ):
        line = start
    return textwrap.shorten(f"{line}.", _LONGEST_WARNING, placeholder="\N{HORIZONTAL ELLIPSIS}")


def front_matter(view: View, sections: Sequence[Section], edit: Edit) -> dict[str, Any]:
    """`edit` applies labels, and numbers the citations in the order of its calls."""
    run, notices = view.analysis.run, view.analysis.tables["notices"]
    details = [edit(text) for text in where(notices, level="warning")["text"]]
    # analysis/notices.py puts noise and the control first.
    warnings = list(map(in_one_line, details[:_MOST_WARNINGS]))
    if later := len(details) - len(warnings):
        warnings.append(f"The notes at the end have {plural(later, 'further warning')}.")
    answers: dict[str, list[str]] = defaultdict(list)
    for section in sections:
        answers[section.part] += filter(None, section.answer)
    abstract = [scope(view), *answers["results"][:_MOST_ANSWERS], *answers["replication"][:1]]
    families = listed((scheme.family for scheme in run.schemes), most=4)
    return {
        "title": run.study.title or f"The speed of {families}",
        "study": run.study.name,
        "version": VERSION,
        "warnings": warnings,
        "warning-details": details,
        "abstract": list(map(edit, abstract)),
        "introduction": list(map(edit, introduction(view, sections))),
    }


def shared_checks(texts: Sequence[str]) -> list[str]:
    """The checks that every build passed. Slower builds make fewer round trips."""
    if len({found[0] for text in texts if (found := _TRIPS.search(text))}) > 1:
        texts = [_TRIPS.sub("round trips", text) for text in texts]
    checks = [[check for check in text.split("; ") if check] for text in texts]
    return [check for check in checks[0] if all(check in own for own in checks)] if checks else []


def back_matter(view: View, sections: Sequence[Section], edit: Edit) -> dict[str, Any]:
    run, notices = view.analysis.run, view.analysis.tables["notices"]
    passed = where(view.analysis.tables["builds"], status="ok")
    unnoted = {scheme.name for scheme in run.schemes}.difference(
        *(parts.noted_schemes(view.analysis) for parts in registry.reports())
    )
    notes = [*notices[notices["level"] != "warning"]["text"], *scheme_notes(view, unnoted)]
    notes = list(map(edit, notes))
    if meanings := "; ".join(f"{own} is {name}" for name, own in run.appearance.labels.items()):
        notes.append(f"The CSV files have the original names: {meanings}.")
    compared = not (view.speedups.empty and view.control.empty)
    used = {"bootstrap": run.method.layouts == 1, "holm": compared}
    methods = [name for name in used if used[name] and not (run.imports or view.costs.empty)]
    return {
        "discussion": list(map(edit, discussion(view, sections))),
        "cited": {name: edit(cite_method(name)) for name in methods},
        "notes": notes,
        "timed": not view.costs.empty or bool(run.imports),
        "compared": compared,
        "controlled": not view.control.empty,
        "checked-for-leaks": any(section.topic == "leaks" for section in sections),
        "ran-threads": any(section.topic == "threads" for section in sections),
        "virtual": any(jobs[0].virtual for jobs in view.analysis.machines.values()),
        "units": sorted(set(view.costs["unit"])),
        "checks": "; ".join(shared_checks(list(passed["checks"]))),
        "layouts": run.method.layouts,
        "block": run.method.block,
        "protocol": run.method.protocol,
        "counts": {name: f"{number:,}" for name, number in run.method.counts.items()},
        "precision": f"{run.study.precision * 100:g}%",
        "budget": f"{run.study.budget:g}",
        "seed": str(run.method.seed),
        "unseeded": edit(conditions.unseeded_builds(view.analysis.machines)),
        "perhaps-unseeded": edit(conditions.builds_not_known_to_be_seeded(view.analysis.machines)),
        "threaded": edit(conditions.threaded_builds(view.analysis.machines)),
        "draws": f"{DRAWS:,}",
        "same-within": f"{SAME_WITHIN * 100:g}%",
        "alpha": f"{ALPHA:g}",
    }
