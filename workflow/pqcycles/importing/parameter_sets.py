"""Tells apart the parameter sets in a log whose results do not name them."""

import re
from collections import deque
from dataclasses import replace

from pqcycles.importing.entries import Entry

_NAME = re.compile(
    r"\b(?:ML-KEM-\d{3,4}|ML-DSA-\d\d|Kyber-?\d{3,4}(?:-90s)?|Dilithium-?\d(?:-AES)?)\b"
)
_NEARBY_LINES = 3


def are_other_sets(one: str, other: str) -> bool:
    """Whether both are names that a log may mention, and neither is the other's successor."""

    def number(name: str) -> str:
        digits = re.findall(r"\d+", name)[0]
        return {"2": "44", "3": "65", "5": "87"}.get(digits, digits)

    return bool(_NAME.fullmatch(one) and _NAME.fullmatch(other)) and number(one) != number(other)


class ParameterSets:
    """A new set starts where an operation comes again, or after a line that names another set."""

    def __init__(self, own_lines: int = 0) -> None:
        """`own_lines` of text belong to each result."""
        self._own_lines, self._part = own_lines, 0
        self._lines: deque[str] = deque(maxlen=_NEARBY_LINES)
        self._operations: set[str] = set()
        self._position, self._name = 0, ""

    def note(self, line: str) -> None:
        """Takes a line that is not a result."""
        self._lines.append(line[:300])

    def placed(self, entry: Entry) -> Entry:
        names = set(_NAME.findall(" ".join(self._lines)))
        name = names.pop() if len(names) == 1 else ""
        self._part += len(self._lines) > self._own_lines
        self._lines.clear()
        if self._operations and (
            entry.operation in self._operations or name not in ("", self._name)
        ):
            self._position, self._part = self._position + 1, self._part + 1
            self._operations.clear()
        if not self._operations:
            self._name = name
        self._operations.add(entry.operation)
        return replace(entry, position=self._position, part=self._part, likely_scheme=self._name)
