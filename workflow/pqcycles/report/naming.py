"""The labels and the order that an author chose for schemes.

Labels replace names only in finished text. So the CSV files, the keys of macros, and whatever is
looked up by a scheme's name, such as published results, never depend on them.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.report.document import Block, Bullets, Section, Table

_RANKED_BY = {"rank", "on_front"}  # the order of such a table's rows is a finding


class Naming:
    def __init__(self, schemes: Iterable[str], labels: Mapping[str, str]) -> None:
        self._labels = labels
        # Labels match too and are kept, so that labelling a text twice changes nothing.
        words = sorted({*schemes, *labels, *labels.values()}, key=lambda word: (-len(word), word))
        either = "|".join(r"\s".join(map(re.escape, word.split(" "))) for word in words)
        self._whole_names = re.compile(rf"(?<![\w+-])(?:{either})(?![\w+]|[-.]\w)")

    def __bool__(self) -> bool:
        return bool(self._labels)

    def text(self, text: str) -> str:
        if not self:
            return text
        return self._whole_names.sub(lambda found: self._labels.get(found[0], found[0]), text)

    def table(self, table: Table) -> Table:
        if not self:
            return table
        columns = [
            replace(column, heading=self.text(column.heading), group=self.text(column.group))
            for column in table.columns
        ]
        rows = [[self.text(cell) for cell in row] for row in table.rows]
        return replace(table, caption=self.text(table.caption), columns=columns, rows=rows)

    def block(self, block: Block) -> Block:
        match block:
            case str():
                return self.text(block)
            case Bullets(items):
                return Bullets([self.text(item) for item in items])
            case Table():
                return self.table(block)
        return block

    def section(self, section: Section) -> Section:
        blocks = [self.block(block) for block in section.blocks]
        return replace(section, heading=self.text(section.heading), blocks=blocks)

    def facts(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """Labels the text from results/facts.py, and adds a note that says what each label stands for."""
        texts = {key: list(map(self.text, facts[key])) for key in ("abstract", "warnings", "notes")}
        if meanings := "; ".join(f"{label} is {name}" for name, label in self._labels.items()):
            texts["notes"].append(f"The CSV files have the schemes' own names: {meanings}.")
        return {**facts, **texts}


def in_chosen_order(analysis: Analysis) -> Analysis:
    run = analysis.run
    if not run.appearance.order:
        return analysis
    names = dict.fromkeys([*run.appearance.order, *(scheme.name for scheme in run.schemes)])
    places = {name: place for place, name in enumerate(names)}

    def ordered(rows: pd.DataFrame) -> pd.DataFrame:
        if "scheme" not in rows or _RANKED_BY.intersection(rows.columns):
            return rows
        keys = {"machine": rows["machine"].factorize()[0]} if "machine" in rows else {}
        order = pd.DataFrame(keys | {"scheme": rows["scheme"].map(places).to_numpy()})
        positions = order.sort_values([*keys, "scheme"], kind="stable").index
        return rows.iloc[positions].reset_index(drop=True)

    schemes = sorted(run.schemes, key=lambda scheme: places[scheme.name])
    study = run.study.model_copy(update={"schemes": [scheme.name for scheme in schemes]})
    return replace(
        analysis,
        run=run.model_copy(update={"schemes": schemes, "study": study}),
        tables={name: ordered(rows) for name, rows in analysis.tables.items()},
    )
