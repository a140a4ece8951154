"""Prose lives in Jinja templates, beside the code that gives them their facts.

Each macro of a template is one paragraph, sentence or phrase of plain text. Line breaks and
indentation mean nothing.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pqcycles.util import numbers
from pqcycles.wording.labels import capitalised, label, phrase

if TYPE_CHECKING:  # a command that only prints stored results starts without Jinja
    from jinja2 import Environment

Macro = Callable[..., str]


def _names(names: Iterable[str], most: int = 6) -> str:
    return numbers.listed(map(phrase, names), most)


def pairs(names: Iterable[Iterable[str]], most: int = 6) -> str:
    """Lists pairs of names, such as a scheme and its variant."""
    return numbers.listed((" ".join(map(phrase, pair)) for pair in names), most)


class _Part(str):
    """In a template, `{{ FACTS }}`, `{{ ADVICE }}` or `{{ AGAIN }}` starts that part of a notice."""

    def __str__(self) -> str:
        return self  # so that it reaches `_flowed` as itself


class InParts(str):
    """The first part of a macro's text, which holds the others."""

    others: dict[str, str]


def _flowed(pieces: Iterable[str]) -> str:
    parts, current = {"": ""}, ""
    for piece in pieces:
        if isinstance(piece, _Part):
            current = piece.lower()
        else:
            parts[current] = parts.get(current, "") + piece
    parts = {name: re.sub(r"[ \n]+", " ", text).strip(" ") for name, text in parts.items()}
    if len(parts) == 1:
        return parts[""]
    text = InParts(parts.pop(""))
    text.others = parts
    return text


@cache
def environment() -> "Environment":
    from jinja2 import Environment, StrictUndefined, pass_context

    made = Environment(undefined=StrictUndefined)
    made.concat = _flowed  # type: ignore[method-assign]  # which joins the output of each macro
    made.globals |= {name: _Part(name) for name in ("FACTS", "ADVICE", "AGAIN")}
    formats = "count whole compact ratio times percent whole_percent exact_percent plural listed"
    made.filters |= {name: getattr(numbers, name) for name in formats.split()}
    made.filters |= {"names": _names, "pairs": pairs, "capitalised": capitalised}
    # With a context, Jinja does not work out a constant's label once and for all.
    made.filters["label"] = pass_context(lambda _, name: label(name))
    made.filters["name"] = pass_context(lambda _, name: phrase(name))
    return made


class Templates:
    """The macros of the .j2 file that is named like `module`, as functions."""

    def __init__(self, module: str, /, **helpers: object) -> None:
        self.file, self.helpers = Path(module).with_suffix(".j2"), helpers

    @cached_property
    def _module(self) -> Any:
        source = self.file.read_text(encoding="utf-8")
        return environment().from_string(source, globals=self.helpers).module

    def __getattr__(self, name: str) -> Macro:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **facts: getattr(self._module, name)(*args, **facts)
