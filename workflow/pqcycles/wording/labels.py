"""What a report calls schemes, variants, operations, compilers and machines.

A name is labelled where it is formatted. Outside `labelled()`, as for the CSV files, it stays as it is.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Label(NamedTuple):
    alone: str  # in a cell, a heading or a figure, or at the start of a sentence
    in_a_sentence: str


class Name(str):
    """A label that knows the name that it stands for, so that a table can mark or cite it."""

    original: str

    def __new__(cls, text: str, original: str = "") -> "Name":
        name = super().__new__(cls, text)
        name.original = original
        return name

    def followed_by(self, marks: str) -> "Name":
        return Name(self + marks, self.original)


_labels: ContextVar[Mapping[str, Label]] = ContextVar("labels")


@contextmanager
def labelled(labels: Mapping[str, Label]) -> Iterator[None]:
    token = _labels.set(labels)
    try:
        yield
    finally:
        _labels.reset(token)


def _label_of(name: str) -> Label:
    return _labels.get({}).get(name, Label(name, name))


def label(name: str) -> Name:
    return Name(_label_of(name).alone, name)


def phrase(name: str) -> str:
    """The label within a sentence."""
    return _label_of(name).in_a_sentence


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it keeps the capitals of schemes."""
    return words[:1].upper() + words[1:]


def labels(*names: str) -> str:
    """One label of several names, such as a scheme and its operation."""
    return " ".join([label(names[0]), *map(phrase, names[1:])])
