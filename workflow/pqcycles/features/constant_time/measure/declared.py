"""Matches findings with what a manifest declares to be public."""

from collections.abc import Sequence
from pathlib import Path

from pqcycles.features.constant_time.measure.symbols import Frame
from pqcycles.features.constant_time.stored import Excepted
from pqcycles.model.public import FindingKind, Public
from pqcycles.util.numbers import listed


class Declared:
    def __init__(self, public: Sequence[Public], source: Path, prefix: str) -> None:
        self._places = [own for own in public if own.function]
        self._source, self._prefix = source, prefix
        self._excused: set[tuple[int, str, int]] = set()
        self._files: dict[str, list[str]] = {}

    def excuses(
        self, operation: str, kind: FindingKind, frames: Sequence[Frame], offset: int
    ) -> bool:
        """Only the function itself is covered, and not those that it calls."""
        for number, own in enumerate(self._places):
            if self._is_about(own, operation, kind, frames) and self._has_line(own, frames[0]):
                self._excused.add((number, operation, offset))
                return True
        return False

    def may_excuse(self, operation: str, kind: FindingKind, frames: Sequence[Frame]) -> bool:
        """Whether only the lack of a line number keeps a declaration from matching."""
        about = (self._is_about(own, operation, kind, frames) for own in self._places)
        return frames[0].line is None and any(about)

    @staticmethod
    def _is_about(own: Public, operation: str, kind: FindingKind, frames: Sequence[Frame]) -> bool:
        if own.kinds and kind not in own.kinds:
            return False
        callers = {frame.function for frame in frames[1:]}
        is_called = own.called_from is None or own.called_from in callers
        return operation in own.operations and own.function == frames[0].function and is_called

    def _has_line(self, own: Public, frame: Frame) -> bool:
        return not own.lines or any(_plain(text) == self._text(frame) for text in own.lines)

    def _text(self, frame: Frame) -> str:
        if frame.file not in self._files:
            path = self._source / frame.file.removeprefix("src/")
            text = path.read_text(errors="replace") if path.is_file() else ""
            self._files[frame.file] = text.replace(self._prefix, "").split("\n")
        lines = self._files[frame.file]
        return _plain(lines[frame.line - 1]) if frame.line and frame.line <= len(lines) else ""

    def exceptions(self) -> list[Excepted]:
        return [
            Excepted(
                operation=operation,
                exception=_described(own),
                reason=own.reason,
                instructions=sum(used[:2] == (number, operation) for used in self._excused),
            )
            for number, own in enumerate(self._places)
            for operation in own.operations
        ]


def _plain(line: str) -> str:
    """Without spaces, braces, and a comment at its end."""
    return "".join(line.partition("//")[0].partition("/*")[0].split()).strip("{}")


def _described(own: Public) -> str:
    lines = listed((f"\u2018{line}\u2019" for line in own.lines), most=len(own.lines) + 1)
    called = f", called from {own.called_from}" if own.called_from else ""
    kinds = f" ({listed(own.kinds)} only)" if own.kinds else ""
    place = f"{lines} in {own.function}" if lines else own.function
    return f"{place}{called}{kinds}"
