"""What a feature declares about itself, and the tables that this lets it read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from pqcycles.model.topics import Topic

Rows = TypeVar("Rows")


@dataclass(frozen=True)
class Feature:
    topics: Sequence[Topic] = ()
    reads: Sequence[str] = ()  # the tables of other features


class Readable(dict[str, Rows]):
    """Those of a run's tables that a feature may read. Asking for any other is an error."""

    def __init__(self, feature: str, allowed: Collection[str], tables: Mapping[str, Rows]) -> None:
        super().__init__((name, rows) for name, rows in tables.items() if name in allowed)
        self._feature, self._allowed = feature, allowed

    def __missing__(self, name: str) -> NoReturn:
        if name in self._allowed:
            raise KeyError(name)
        raise LookupError(f"the feature {self._feature} does not declare that it reads {name}")

    get = Mapping.get  # type: ignore[assignment]  # unlike a dict's, it reaches __missing__
