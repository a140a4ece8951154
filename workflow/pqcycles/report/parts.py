"""The ways to add to a report. Each yields nothing where the data cannot support it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pqcycles.report.document import Section, Table
from pqcycles.report.plot import Plot
from pqcycles.results.analyse import Analysis

MakesPlots = Callable[[Analysis], Iterable[Plot]]  # called inside style.styled()
MakesTables = Callable[[Analysis], Iterable[Table]]
MakesSections = Callable[[Analysis], Iterable[Section]]
MakesSentences = Callable[[Analysis], Iterable[str]]


@dataclass(frozen=True)
class Topic:
    figures: Sequence[MakesPlots] = ()
    tables: Sequence[MakesTables] = ()
    sections: Sequence[MakesSections] = ()
    abstract: Sequence[MakesSentences] = ()
    leads: bool = False  # a study that asks for it is about it, so its sections come first

    def plots(self, analysis: Analysis) -> Iterable[Plot]:
        return (plot for draw in self.figures for plot in draw(analysis))

    def readable_tables(self, analysis: Analysis) -> list[Table]:
        return [table for make in self.tables for table in make(analysis)]

    def paper_sections(self, analysis: Analysis) -> list[Section]:
        return [section for make in self.sections for section in make(analysis)]
