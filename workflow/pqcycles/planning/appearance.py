"""Resolves a user's appearance settings into those that a run stores."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pqcycles.model.appearance import AppearanceKeys
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.manifest import ON_EXCHANGES
from pqcycles.model.names import folded, unknown
from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT

_PRESET_KEYS = {"width", "column_width", "height", "font", "font_size"}
_RELEASE = re.compile(r"[a-z]+-[\d.]+")
_MIN_EMS = {"width": 38, "column_width": 24}  # anything less leaves no room beside the labels


def resolve_appearance(
    asked: AppearanceKeys,
    schemes: Sequence[str],
    catalogue: Catalogue,
    under: Appearance | None = None,
    others: Sequence[str] = (),
) -> Appearance:
    """`asked` overrides its preset, which overrides `under`. Raises ValueError.

    `others` are the run's variants, operations, compilers and machines.
    """
    under = under or Appearance()
    keys = under.model_dump()
    if asked.preset:
        keys |= Appearance().model_dump(include=_PRESET_KEYS) | _preset(asked.preset)
    keys |= asked.model_dump(exclude_none=True, exclude={"preset"})
    keys["column_width"] = min(keys["column_width"], keys["width"])
    keys["formats"] = list(dict.fromkeys(keys["formats"]))

    elsewhere = [*catalogue.schemes, *catalogue.variants, *ON_EXCHANGES]

    def by_name(key: str, given: Mapping[str, str] | None) -> dict[str, str]:
        spelling = _spelling("name", list(given or ()), [*schemes, *others], elsewhere)
        pairs = [(spelling[name], own) for name, own in (given or {}).items() if name in spelling]
        if len(dict(pairs)) < len(pairs):
            raise ValueError(f"`{key}` has one name twice. Keep one.")
        return dict(pairs)

    labels = under.labels | by_name("labels", asked.labels)
    keys["labels"] = {name: label for name, label in labels.items() if label != name}
    keys["citations"] = under.citations | by_name("citations", asked.citations)
    if asked.order is not None:
        spelling = _spelling("scheme", asked.order, schemes, catalogue.schemes)
        keys["order"] = list(dict.fromkeys(spelling[n] for n in asked.order if n in spelling))

    appearance = Appearance.model_validate(keys)
    _require_room(appearance)
    _require_distinct(appearance, [*schemes, *others])
    return appearance


def _preset(name: str) -> dict[str, Any]:
    file = ROOT / "config" / "presets.yaml"
    return AppearanceKeys.parse(read_mapping(file)[name], file).model_dump(exclude_none=True)


def _spelling(
    noun: str, names: Sequence[str], present: Sequence[str], elsewhere: Iterable[str]
) -> dict[str, str]:
    """Ignores names that only other studies have, so that several can share one file."""
    # A compiler may be named as in a study, without its minor release.
    known = {folded(own.partition(".")[0]): own for own in present if _RELEASE.fullmatch(own)}
    known |= {folded(own): own for own in reversed(present)}
    ignored = set(map(folded, elsewhere))
    for name in names:
        if folded(name) not in known and folded(name) not in ignored:
            raise ValueError(unknown(noun, name, present))
    return {
        name: name if name in present else known[folded(name)]
        for name in names
        if folded(name) in known
    }


def _require_room(appearance: Appearance) -> None:
    for key, ems in _MIN_EMS.items():
        least = ems * appearance.font_size / 72
        if getattr(appearance, key) < least:
            raise ValueError(
                f"text of {appearance.font_size:g}pt needs a `{key}` of at least "
                f"{least * 25.4 + 0.5:.0f}mm. Widen it, or lower `font_size`."
            )


def _require_distinct(appearance: Appearance, names: Sequence[str]) -> None:
    taken = {name: name for name in names}
    for name, label in appearance.labels.items():
        if (other := taken.setdefault(label, name)) != name:
            raise ValueError(
                f"`{label}` would stand for both {other} and {name}. Choose another label."
            )
