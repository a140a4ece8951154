"""The sections of the paper's results."""

from collections.abc import Iterator
from functools import partial

from pqcycles.analysis.quality import estimated
from pqcycles.features.speedup.report import findings, replication, steps, tables
from pqcycles.features.speedup.report.featured import shared_by_parameter_sets
from pqcycles.features.speedup.report.published import matches
from pqcycles.report.citations import cite_author
from pqcycles.report.document import Bullets, Figures, Section, Table
from pqcycles.report.findings import each_setting
from pqcycles.report.frames import by, outermost
from pqcycles.report.platform import scheme_notes
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View
from pqcycles.util.numbers import listed

_MOST_TAILS = 80  # rows in the paper
_MOST_SETTINGS_IN_THE_ABSTRACT = 3


def _briefly(found: list[str]) -> list[str]:
    """For the abstract."""
    if len(found) > _MOST_SETTINGS_IN_THE_ABSTRACT:
        return [f"Results are given separately for {len(found)} pairs of machine and compiler."]
    return found


def _step_section(view: View) -> Section:
    by_step = [
        text
        for one in view.steps
        if one != view.main_step  # which has the next section to itself
        for text in each_setting(one.of(view.speedups), partial(findings.step_finding, one))
    ]
    found = each_setting(
        view.factors, lambda rows: f"{steps.split(rows)} {steps.places(rows)}".strip()
    )
    factors = map(if_short, tables.factor_table(view, outermost(view.factors)))
    settings = [rows for _, rows in by(view.factors, "setting")]
    return Section(
        "From one variant to the next",
        [*found, Figures("stages"), Bullets(by_step), *factors],
        "steps" if found else None,
        _briefly(found),
        list(steps.choice_of_baseline(settings[0])) if len(settings) == 1 else (),
    )


def _published_sections(view: View) -> Iterator[Section]:
    for study, both in matches(view):
        aliased = any(both["operation"].isin(ours).any() for ours in study.operations.values())
        machines = (
            f"{study.author}{cite_author(study.author)} measured on a {study.machine}, and we on "
            f"{view.where(both)}. A speedup depends on both, so a difference need not be an error "
            f"in either. {study.caveat * aliased}"
        )
        distinct = both.drop_duplicates(["setting", "scheme", "published_operation"])
        closeness = each_setting(distinct, partial(replication.closeness, study))
        yield Section(
            f"Beside {study.author}'s results",
            [
                *closeness,
                *each_setting(distinct, replication.extent),
                machines.strip(),
                *scheme_notes(view, set(both["scheme"])),
                Figures(f"published.{study.name}"),
            ],
            topic="published",
            answer=closeness[:1],
            part="replication",
        )


def comparisons(view: View) -> Iterator[Section]:
    if not (step := view.main_step):
        return
    lacking = set(view.costs["scheme"]) - set(view.main["scheme"])
    left_out = listed(scheme.name for scheme in view.analysis.run.schemes if scheme.name in lacking)
    shown = outermost(view.main) if view.many else view.main
    found = each_setting(view.main, partial(findings.main_finding, step))
    stepwise = [_step_section(view)] if len(view.steps) > 1 else []
    yield from stepwise
    yield Section(
        f"The effect of {step.gain}" if step.gain else f"Speedup of {step}",
        [
            *found,
            f"This comparison could not be made for {left_out}." if lacking else "",
            Figures("speedup"),
            *map(if_short, tables.speedup_table(view, shown)),
            Figures("end-to-end"),
        ],
        "speedup",
        () if any(section.answer for section in stepwise) and not view.many else _briefly(found),
        list(steps.inner_and_outer(view.main)) if view.main["setting"].nunique() == 1 else (),
    )

    rows = shared_by_parameter_sets(view, estimated(view.main))
    yield Section(
        "Across parameter sets",
        [*each_setting(rows, findings.polynomial_finding), Figures("per-polynomial")],
    )
    yield from _published_sections(view)


def costs(view: View) -> Iterator[Section]:
    found = each_setting(view.costs, findings.cost_finding)
    yield Section(
        "Costs" if view.analysis.distributions.empty else "Costs and their distributions",
        [
            *found,
            Figures("distributions"),
            Figures("cliffs-delta"),
            *map(if_short, tables.cost_table(view, view.costs)),
        ],
        answer=_briefly(found),
    )
    if not (view.varying.empty and view.tailed.empty):
        yield Section(
            "Operations whose cost varies",
            [
                "The median is the cost of a typical call. Over many calls, the mean is what counts.",
                *each_setting(view.varying, findings.mean_finding),
                *map(if_short, tables.mean_table(view, view.varying)),
                *map(if_short, _tails(view)),
            ],
        )


def _tails(view: View) -> Iterator[Table]:
    rows = view.tailed
    if len(rows) <= _MOST_TAILS:
        return tables.tail_table(view, rows)
    cheapest = rows["cost"] == rows.groupby(["case", "operation"])["cost"].transform("min")
    note = " Each is shown in its cheapest variant; tables/tails.md has all."
    return tables.tail_table(view, rows[cheapest], note)
