"""The sections that compare libraries."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.breadth import compares_libraries
from pqcycles.analysis.quality import estimated
from pqcycles.features.libraries.report import tables
from pqcycles.features.libraries.report.groups import FamilyGroup, family_groups
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.report.document import Figures, Section
from pqcycles.report.frames import by, geometric_ranking, having, where
from pqcycles.report.prose import prose_of
from pqcycles.report.unlike_checks import who_makes
from pqcycles.report.view import View
from pqcycles.wording.labels import phrase

_CASE = ["scheme", "operation"]
_WITH_KEPT_KEY = [kept for _, kept in WITH_LOADED_KEY.values()]


def _overall(rows: pd.DataFrame) -> list[tuple[str, float]]:
    return geometric_ranking(rows, "variant", _CASE)


def _wins(rows: pd.DataFrame) -> Counter[str]:
    """In how many cases each library is the fastest."""
    leaders = (list(own["variant"]) for _, own in where(rows, rank=1).groupby(_CASE, sort=False))
    return Counter("a tie" if len(names) > 1 else phrase(names[0]) for names in leaders)


def _who_makes(check: str, rows: pd.DataFrame) -> str:
    return who_makes(check, {made: own["variant"].map(phrase) for made, own in by(rows, "made")})


_WORDS = prose_of(__file__, overall=_overall, wins=_wins, who_makes=_who_makes)


def ranking(view: View) -> Iterator[Section]:
    for group in family_groups(view, "libraries"):
        from_bytes, with_key = group.at(group.from_bytes), group.at(_WITH_KEPT_KEY)
        yield Section(
            f"The fastest library for {group.family}",
            [
                _WORDS.ranking(group, from_bytes, "from bytes"),
                _WORDS.ranking(group, with_key, "with a loaded key"),
                _WORDS.differences(group),
                Figures(f"libraries{group.suffix}"),
                tables.ranking_table(group),
                tables.room_table(group),
            ],
            "libraries",
            [_WORDS.answer(group, from_bytes, with_key)],
        )


def _loading(group: FamilyGroup) -> str:
    rows = estimated(group.rows)
    rows = rows.assign(share=rows["load"] / (rows["load"] + rows["with_loaded_key"]))
    shares = rows.groupby(["operation", "variant"], sort=False)["share"].mean()
    return _WORDS.loading(group, shares.reset_index())


def kept_keys(view: View) -> Iterator[Section]:
    if groups := family_groups(view, "loaded_keys"):
        yield Section(
            "When keeping a key pays",
            [_WORDS.kept_keys(), *map(_loading, groups), *map(tables.loaded_key_table, groups)],
            "libraries" if compares_libraries(view.run) else None,
        )


def described(view: View) -> Iterator[Section]:
    if not (rows := having(view.tables["implementations"], "code_path")).empty:
        yield Section("What ran", [tables.described_table(view, rows)])
