"""Reads YAML as people save it. Every value stays text, so `no` and `010` mean what was typed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from pqcycles.util.errors import BadInput, input_from
from pqcycles.util.text import decode

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
MAX_VALUES = 20_000  # with every alias written out

_CURLY_QUOTES = ("\u201c\u201d", "\u2018\u2019")


def read_mapping(path: Path, *, may_be_empty: bool = False) -> dict[str, Any]:
    text = read_text(path)
    try:
        events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        documents = _Composer(events).documents()
    except yaml.MarkedYAMLError as error:
        raise BadInput(_describe(path, text, error)) from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{path}: {str(error).splitlines()[0]}") from None
    if len(documents) > 1:
        raise BadInput(f"{path}: it holds several YAML documents. Keep one, without `---` lines.")
    if not documents and may_be_empty:
        return {}
    if not documents or not isinstance(documents[0], dict):
        raise BadInput(f"{path}: it must hold lines of the form `key: value`.")
    return documents[0]


def read_text(path: Path) -> str:
    if not path.is_file():
        raise BadInput(f"{path}: {'not a plain file' if path.exists() else 'no such file'}.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise BadInput(f"{path}: larger than the limit of {MAX_BYTES // 1024} KiB.")
    with input_from(path):
        return "".join(line.rstrip() + "\n" for line in decode(content).splitlines())


def _describe(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    line = "".join(text.splitlines()[number : number + 1])
    fix = (
        "Indent with spaces, not tabs."
        if "\t" in line
        else "Remove the ``` lines."
        if line.startswith("```")
        else "Check the indentation, colons and quotes there and on the line above; "
        "a title or comment starts with #."
    )
    return f"{path}, line {number + 1}: not valid YAML ({error.problem}). {fix}"


class _Composer:
    """Builds values from parser events, and enforces the limits before doing costly work."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def documents(self) -> list[Any]:
        found = [
            self._value(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        return [document for document in found if document is not None]

    def _value(self, event: Any, depth: int) -> Any:
        line = f"line {event.start_mark.line + 1}"
        if depth > MAX_DEPTH:
            raise ValueError(f"{line}: nested deeper than the limit of {MAX_DEPTH} levels.")
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"{line}: *{event.anchor} names no anchor. Put text in quotes.")
            value, size = self._anchors[event.anchor]
            self._values += size
        else:
            self._values += 1
            value = self._compose(event, depth)
            if event.anchor:
                self._anchors[event.anchor] = (value, self._values - before)
        if self._values > MAX_VALUES:
            raise ValueError(f"more than the limit of {MAX_VALUES:,} values, counting aliases.")
        return value

    def _compose(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            if not event.style and event.value.lower() in ("", "~", "null"):
                return None
            quoted = len(event.value) > 1 and event.value[0] + event.value[-1] in _CURLY_QUOTES
            return event.value[1:-1] if quoted else event.value
        children = []
        while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
            children.append(self._value(child, depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return [child for child in children if child is not None]
        return _mapping(children[::2], children[1::2], event.start_mark.line + 1)


def _mapping(keys: list[Any], values: list[Any], line: int) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(keys, values, strict=True):
        if not isinstance(key, str):
            raise ValueError(f"line {line}: a key must be a name. Put text with {{ }} in quotes.")
        if key in mapping:
            raise ValueError(f"`{key}` is given twice. Keep one.")
        mapping[key] = value
    merged = mapping.pop("<<", {})
    if not isinstance(merged, dict):
        raise ValueError(f"line {line}: `<<` takes one alias of a mapping.")
    return merged | mapping
