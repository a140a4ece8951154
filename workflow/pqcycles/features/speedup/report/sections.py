"""The sections on speedups and costs."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from pqcycles.features.speedup.report import tables
from pqcycles.features.speedup.report.published import matches, same_orders
from pqcycles.features.speedup.report.steps import LEAST_GAIN, chain_of
from pqcycles.report.document import Bullets, Figures, Section
from pqcycles.report.frames import outermost
from pqcycles.report.platform import scheme_notes
from pqcycles.report.prose import each_setting, prose_of
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View
from pqcycles.stats.significance import NEAR

_WORDS = prose_of(__file__, LEAST_GAIN=LEAST_GAIN, NEAR=NEAR, same_orders=same_orders)
_MOST_SETTINGS_IN_THE_ABSTRACT = 2


def _answer(rows: pd.DataFrame, answer: Callable[[pd.DataFrame], str]) -> list[str]:
    found = each_setting(rows, answer)
    is_brief = len(found) <= _MOST_SETTINGS_IN_THE_ABSTRACT
    return found if is_brief else [_WORDS.many_settings(len(found))]


def _step_section(view: View) -> Section:
    def about_chain(words: Callable[..., str], factors: pd.DataFrame) -> str:
        chain = chain_of(view, factors)
        return words(chain) if chain else ""

    by_step = [
        text
        for step in view.steps
        if step != view.main_step  # which has the next section to itself
        for text in each_setting(step.of(view.speedups), partial(_WORDS.step, step))
    ]
    found = each_setting(view.factors, partial(about_chain, _WORDS.split))
    factors = map(if_short, tables.factor_table(view, outermost(view.factors)))
    return Section(
        "From one variant to the next",
        [*found, Figures("stages"), Bullets(by_step), *factors],
        "steps" if found else None,
        _answer(view.factors, partial(about_chain, _WORDS.split_answer)),
    )


def _published_sections(view: View) -> Iterator[Section]:
    for study, both in matches(view):
        aliased = any(both["operation"].isin(ours).any() for ours in study.operations.values())
        rows = both.drop_duplicates(["setting", "scheme", "published_operation"])
        relative = rows["speedup"] / rows["published"]
        rows = rows.assign(relative=relative, off=(relative - 1).abs())
        yield Section(
            f"Beside {study.author}'s results",
            [
                *each_setting(rows, partial(_WORDS.replication, study)),
                _WORDS.other_machine(view, study, both, aliased),
                *scheme_notes(view, set(both["scheme"])),
                Figures(f"published.{study.name}"),
            ],
            "published",
            each_setting(rows, partial(_WORDS.replication_answer, study))[:1],
            part="replication",
        )


def comparisons(view: View) -> Iterator[Section]:
    if not (step := view.main_step):
        return
    if len(view.steps) > 1:
        yield _step_section(view)
    lacking = view.costs["scheme"][~view.costs["scheme"].isin(view.main["scheme"])]
    shown = outermost(view.main) if view.many else view.main
    yield Section(
        f"The effect of {step.gain}" if step.gain else f"Speedup of {step}",
        [
            *each_setting(view.main, partial(_WORDS.step, step)),
            _WORDS.not_compared(list(lacking)),
            Figures("speedup"),
            *map(if_short, tables.speedup_table(view, shown)),
        ],
        "speedup",
        _answer(view.main, partial(_WORDS.step_answer, step)),
    )
    yield from _published_sections(view)


def costs(view: View) -> Iterator[Section]:
    yield Section(
        "Costs" if view.analysis.distributions.empty else "Costs and their distributions",
        [
            *each_setting(view.costs, _WORDS.costs),
            *map(if_short, tables.cost_table(view, view.costs)),
            Figures("distributions"),
        ],
        answer=_answer(view.costs, _WORDS.costs_answer),
    )
    yield Section(
        "Operations whose cost varies",
        [
            *each_setting(view.varying, _WORDS.means),
            *map(if_short, tables.mean_table(view, view.varying)),
            *map(if_short, tables.tail_table(view, view.tailed, excerpt=True)),
        ],
    )
