"""What a reader must be told before trusting a result."""

from typing import Literal

from pqcycles.util.record import Record
from pqcycles.wording.templates import InParts, Macro

Level = Literal["warning", "note"]


class Worded(Record):
    """A notice in words. Each part is whole sentences, and a command prints those that apply to it."""

    level: Level
    topic: str
    headline: str  # one short sentence that can stand alone
    facts: str = ""
    advice: str = ""
    again: str = ""  # advice that applies only to a stored run of a study

    def text(self, *, stored: bool = True) -> str:
        parts = (self.headline, self.facts, self.advice, self.again if stored else "")
        return " ".join(filter(None, parts))


class Notice:
    """Its words are chosen last, as the paper has labels where notices.csv has names."""

    def __init__(self, level: Level, topic: str, macro: Macro, /, **facts: object) -> None:
        self.level, self.topic, self._macro, self._facts = level, topic, macro, facts

    def worded(self) -> Worded:
        text = self._macro(**self._facts)
        others = text.others if isinstance(text, InParts) else {}
        return Worded(level=self.level, topic=self.topic, headline=text, **others)
