"""An entry of a study's `schemes` that describes schemes instead of naming one."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from pqcycles.model.manifest import Kind, Standing
from pqcycles.model.names import folded, match_all
from pqcycles.model.typed import Typed, require_values
from pqcycles.model.values import Names

LOWEST = "lowest"
_LEVELS = (LOWEST, *"012345")

SomeNames = Annotated[Names, Field(min_length=1, max_length=500)]


def _levels(given: list[str]) -> list[str]:
    levels = match_all("level", (re.sub(r"^l(evel)?(?=\d)", "", folded(n)) for n in given), _LEVELS)
    if LOWEST in levels and len(levels) > 1:
        raise ValueError(f"give `{LOWEST}` or numbers, not both.")
    return levels


def _among(what: str, literal: Any) -> AfterValidator:
    return AfterValidator(lambda names: match_all(what, names, get_args(literal)))


class Selector(Typed):
    """The schemes that match every key. A list matches any of its values.

    Only `kind` or `family` selects a function."""

    kind: Annotated[SomeNames, _among("kind", Kind)] | None = None
    family: SomeNames | None = None
    mathematics: SomeNames | None = None
    standing: Annotated[SomeNames, _among("standing", Standing)] | None = None
    level: Annotated[SomeNames, AfterValidator(_levels)] | None = None
    """NIST categories, or `lowest` for the first set at each family's lowest level."""
    without: SomeNames | None = None
    """Families or schemes to leave out."""

    @classmethod
    def spelled(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        require_values(given)
        return super().spelled(given)

    @model_validator(mode="after")
    def _require_a_key(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("this selection is empty. Give it a key, as in {kind: kem}.")
        return self
