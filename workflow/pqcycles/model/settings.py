"""What a feature adds to a study and to its plan."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.study import Study

Keys = TypeVar("Keys", bound=Study)


@dataclass(frozen=True)
class Settings(Generic[Keys]):
    keys: type[Keys]  # a study with the feature's own keys added
    extend: Callable[[Plan, Keys, Catalogue], Plan]  # raises ValueError for a user's mistake
    warnings: Callable[[Plan], Iterable[str]] = lambda _: ()  # to show before a run starts
    schemes: Callable[[Keys], list[str]] = lambda _: []  # those that its keys add to `schemes`
