"""The ways to add to a report. Each yields nothing where the data cannot support it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pqcycles.report.document import Section, Table
from pqcycles.report.plot import Plot
from pqcycles.report.view import View


@dataclass(frozen=True)
class ReportParts:
    figures: Sequence[Callable[[View], Iterable[Plot]]] = ()  # called inside style.styled()
    tables: Sequence[Callable[[View], Iterable[Table]]] = ()  # besides those of its sections
    sections: Sequence[Callable[[View], Iterable[Section]]] = ()
    noted_schemes: Callable[[View], Iterable[str]] = lambda _: ()  # whose notes its sections print
    only_in_focus: str = ""  # a topic: the paper has these sections only if it is about that
