"""What a feature declares about itself, and the tables that this lets it read."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pqcycles.model.topics import Topic

Rows = TypeVar("Rows")


@dataclass(frozen=True)
class Feature:
    topics: Sequence[Topic] = ()
    reads: Sequence[str] = ()  # the tables of other features


class Readable(Mapping[str, Rows]):
    """A run's tables, of which a feature gets only those that it may read."""

    def __init__(
        self,
        feature: str,
        allowed: Collection[str],
        present: Collection[str],
        read: Callable[[str], Rows],
    ) -> None:
        self._feature, self._allowed, self._present, self._read = feature, allowed, present, read

    def __getitem__(self, name: str) -> Rows:
        if name not in self._allowed:  # not a KeyError, which `get` would take for an absent table
            raise LookupError(f"the feature {self._feature} does not declare that it reads {name}")
        if name not in self._present:
            raise KeyError(name)
        return self._read(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._present if name in self._allowed)

    def __len__(self) -> int:
        return sum(1 for _ in self)
