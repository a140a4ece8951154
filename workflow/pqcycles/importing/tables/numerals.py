"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234, 1'234 or 1.2E+3."""

import re
from collections.abc import Iterable

from pqcycles.importing.entries import Unreadable
from pqcycles.importing.tables.grid import Cell

LARGEST = 1e18
_ABSENT = {"", "-", "--", "\N{EM DASH}", "?", "na", "n/a", "#n/a", "n.a.", "nan", "none", "null"}
_OTHER = {".": ",", ",": "."}


def _written_with(decimal: str) -> re.Pattern[str]:
    group = f"[{_OTHER[decimal]} '\u2019_]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"\+?({whole}|(?=[{decimal}]\d))(?:[{decimal}](\d*))?([eE][+-]?\d{{1,2}})?")


_PATTERNS = {decimal: _written_with(decimal) for decimal in _OTHER}


def _readings(text: str) -> dict[str, float]:
    """Returns the possible values, by the decimal mark that each assumes."""
    matches = ((decimal, pattern.fullmatch(text[:60])) for decimal, pattern in _PATTERNS.items())
    return {
        decimal: float(f"0{re.sub(r'[^0-9]', '', match[1])}.{match[2] or 0}{match[3] or ''}")
        for decimal, match in matches
        if match and text.isascii() | ("\u2019" in text) and len(text) <= 60
    }


def is_absent(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in _ABSENT


def whole_number(text: str, place: str) -> float:
    """Reads a number that must be whole, so that a point or comma can only group digits."""
    wholes = [number for number in _readings(text).values() if number.is_integer()]
    if not wholes:
        raise Unreadable(f"`{text[:40]}` is not a whole number. Correct it.", place)
    return max(wholes)


class Numerals:
    """Reads the numbers of one table. What 1,234 or 1.234 means follows from its other cells."""

    def __init__(
        self,
        cells: Iterable[Cell],
        delimiter: str,
        decimal: str = "",
        marks: set[str] | None = None,
    ) -> None:
        """`marks` gathers the decimal marks that the tables of one file turn out to have."""
        self._marks = set() if marks is None else marks
        self._of_earlier = "".join(self._marks) if len(self._marks) == 1 else ""
        texts = [cell for cell in cells if isinstance(cell, str)]
        shown = {mark for text in texts if len(own := _readings(text)) == 1 for mark in own}
        self._usual = {",": ".", ";": ","}.get(delimiter, "")
        self._decimal = decimal or (shown.pop() if len(shown) == 1 else "")
        self._is_explicit = bool(decimal)
        self._mixed = len(shown) > 1
        self._ungrouped = any(re.fullmatch(r"\d{4,}", text) for text in texts)

    def read(self, cell: Cell, place: str, *, counts: bool) -> float:
        """`counts` means that the unit is a count, which is unlikely to have three decimals."""
        readings = _readings(cell) if isinstance(cell, str) else {".": cell}
        if self._is_explicit and isinstance(cell, str):
            readings = {mark: n for mark, n in readings.items() if mark == self._decimal}
        if not readings or not 0 <= max(readings.values()) < LARGEST:
            raise Unreadable(
                f"`{str(cell)[:40]}` is not a number from 0 to {LARGEST:g}. Correct it, or leave "
                "the cell empty.",
                place,
            )
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        mark = "," if "," in str(cell) else "."
        if decimal := self._decimal or self._likely(mark, counts) or self._of_earlier:
            self._marks.add(decimal)
            return readings[decimal]
        raise Unreadable(
            f"`{cell}` could be {min(readings.values()):g} or {max(readings.values()):.0f}. Say "
            "which mark is the decimal one, with --decimal point or --decimal comma.",
            place,
        )

    def _likely(self, mark: str, counts: bool) -> str:
        """Returns the decimal mark if the delimiter's convention and the unit agree on it."""
        if self._mixed:
            return ""
        if mark != (self._usual or "."):
            return _OTHER[mark] if counts or self._usual == "." else ""
        return mark if not counts or (self._ungrouped and mark == "." and self._usual) else ""
