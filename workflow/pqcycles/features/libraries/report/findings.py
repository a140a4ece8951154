"""Sentences on which library is fastest, and why."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.features.libraries.report.groups import FamilyGroup
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.report import caveats
from pqcycles.report.findings import noise_note, times, value_range, whole_percent
from pqcycles.report.frames import by, where
from pqcycles.report.unlike_checks import who_makes
from pqcycles.util.numbers import listed, plural

_CASE = ["scheme", "operation"]
_WITH_KEPT_KEY = [kept for _, kept in WITH_LOADED_KEY.values()]
_PORTABLE = "portable"


def _overall(rows: pd.DataFrame) -> "pd.Series[float]":
    """Each variant's cost over the best one's, as a geometric mean over the cases that all have."""
    costs = estimated(rows).pivot(index=_CASE, columns="variant", values="cost").dropna()
    if costs.empty:
        return pd.Series(dtype=float)
    means = costs.apply(geometric_mean).sort_values(kind="stable")
    return means / means.iloc[0]


def _wins(rows: pd.DataFrame) -> str:
    first = where(rows, rank=1)
    alone = Counter(first.drop_duplicates(_CASE, keep=False)["variant"])
    cases = len(first.drop_duplicates(_CASE))
    parts = [f"{name} in {count}" for name, count in alone.most_common()]
    parts += [f"a tie in {cases - alone.total()}"] * (cases > alone.total())
    return (
        f"Taking each parameter set and operation alone gives {plural(cases, 'case')}, and the "
        f"fastest is {listed(parts, most=9)}."
    )


def _winner(lead: str, rows: pd.DataFrame) -> str:
    if len(overall := _overall(rows)) < 2:
        return f"{lead}, there are too few estimates for a ranking." * (not rows.empty)
    (best, _), *others = overall.items()
    behind = listed((f"{times(ratio)} ({name})" for name, ratio in others), most=9)
    return (
        f"{lead}, {best} is fastest in the geometric mean. The others take {behind} as long. "
        f"{_wins(rows)}{noise_note(rows)}{caveats.left_out(rows, 'cost')}"
    )


def from_bytes(group: FamilyGroup) -> str:
    return _winner(f"For {group.family} from bytes", group.at(group.from_bytes))


def winning_code(group: FamilyGroup) -> Iterator[str]:
    """For the abstract: the code that the winner ran, beside the runner-up's."""
    paths = _code_paths(group)
    leaders = list(_overall(group.at(group.from_bytes)).index[:2])
    if len(leaders) == 2 and all(paths.get(name) for name in leaders):
        best, second = leaders
        yield f"The code path was {paths[best]} in {best}, and {paths[second]} in {second}."


def _code_paths(group: FamilyGroup) -> dict[str, str]:
    described = group.of("implementations").drop_duplicates("variant")
    return dict(zip(described["variant"], described["code_path"], strict=True))


def with_kept_key(group: FamilyGroup) -> str:
    return _winner(f"For {group.family} with a loaded key", group.at(_WITH_KEPT_KEY))


def choice(group: FamilyGroup) -> Iterator[str]:
    """For the discussion."""
    once, kept = _overall(group.at(group.from_bytes)), _overall(group.at(_WITH_KEPT_KEY))
    if once.empty or kept.empty:
        return
    if (best := once.index[0]) == kept.index[0]:
        yield f"For {group.family}, {best} comes first whether or not a program keeps its keys loaded."
    elif best in kept.index:
        yield (
            f"For {group.family}, the best library depends on how keys are used. With a new key for "
            f"each call it is {best}. With a key that is kept it is {kept.index[0]}, and {best} takes "
            f"{times(kept[best])} as long. A benchmark that does not say which it timed cannot be "
            "compared with another."
        )


def reasons(group: FamilyGroup) -> Iterator[str]:
    """What the run itself shows of why: the code that ran, and the share of loading the key."""
    overall = _overall(group.at(group.from_bytes))
    paths = _code_paths(group)
    known = [name for name in overall.index if paths.get(name)]
    portable = [name for name in known if paths[name].startswith(_PORTABLE)]
    if portable and (tuned := [name for name in known if name not in portable]):
        yield (
            f"{listed(f'{name} ({paths[name]})' for name in tuned)} ran processor-specific code, "
            f"at {value_range(overall[tuned], times)} the lowest cost. {listed(portable)} ran "
            f"portable arithmetic, at {value_range(overall[portable], times)}."
        )
    keys = estimated(group.of("loaded_keys"))
    keys = keys.assign(share=(keys["load"] / (keys["load"] + keys["with_loaded_key"])))
    for operation, own in by(keys, "operation"):
        shares = own.groupby("variant", sort=False)["share"].mean().sort_values(ascending=False)
        parts = (f"{whole_percent(share)} in {name}" for name, share in shares.items())
        yield (
            f"Of the cost of loading a key and using it for one {operation}, loading is "
            f"{listed(parts, most=9)}."
        )


def skipped_checks(group: FamilyGroup) -> Iterator[str]:
    for check, rows in by(group.of("optional_checks"), "check"):
        if rows["made"].eq("no").all():
            yield f"For {group.family}, no build makes the {check.replace('-', ' ')}."
        elif rows["made"].ne("unknown").any():
            names = {made: own["variant"] for made, own in by(rows, "made")}
            yield f"For {group.family}, the {who_makes(check, names)}."
