"""All that paper/ takes from a run, apart from the sections of its results."""

from typing import Any

from pqcycles.features import registry
from pqcycles.report.frames import where
from pqcycles.report.paper import encoded
from pqcycles.report.platform import platform, scheme_notes, scope
from pqcycles.report.view import View
from pqcycles.stats.intervals import DRAWS
from pqcycles.stats.significance import ALPHA, SAME_WITHIN
from pqcycles.util.numbers import listed, plural
from pqcycles.version import VERSION

_MOST_WARNINGS = 12  # that the first page has room for


def facts(view: View) -> dict[str, Any]:
    run, notices = view.analysis.run, view.analysis.tables["notices"]
    passed = where(view.analysis.tables["builds"], status="ok")
    checks = [[check for check in text.split("; ") if check] for text in passed["checks"]]
    shared = [check for check in checks[0] if all(check in own for own in checks)] if checks else []
    warnings = list(notices[notices["level"] == "warning"]["text"])
    # analysis/notices.py puts noise and the control first.
    first, later = warnings[:_MOST_WARNINGS], warnings[_MOST_WARNINGS:]
    if later:
        first.append(f"The notes at the end have {plural(len(later), 'further warning')}.")
    reports = registry.reports()
    unnoted = {scheme.name for scheme in run.schemes}.difference(
        *(parts.noted_schemes(view.analysis) for parts in reports)
    )
    families = listed((scheme.family for scheme in run.schemes), most=4)
    findings = [
        text for parts in reports for write in parts.abstract for text in write(view.analysis)
    ]
    return {
        "title": run.study.title or f"The speed of {families}",
        "study": run.study.name,
        "version": VERSION,
        "abstract": [scope(view), *findings],
        "warnings": first,
        "notes": [
            *later,
            *notices[notices["level"] != "warning"]["text"],
            *scheme_notes(view, unnoted),
        ],
        "platform": encoded(platform(view), {}),
        "timed": not view.costs.empty or bool(run.imports),
        "compared": not (view.speedups.empty and view.control.empty),
        "controlled": not view.control.empty,
        "units": sorted(set(view.costs["unit"])),
        "checks": "; ".join(shared),
        "layouts": run.method.layouts,
        "protocol": run.method.protocol,
        "counts": {name: f"{number:,}" for name, number in run.method.counts.items()},
        "precision": f"{run.study.precision * 100:g}%",
        "budget": f"{run.study.budget:g}",
        "seed": str(run.method.seed),
        "draws": f"{DRAWS:,}",
        "same-within": f"{SAME_WITHIN * 100:g}%",
        "alpha": f"{ALPHA:g}",
    }
