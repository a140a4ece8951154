"""Citations in prose, numbered in the order in which they are made."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT

_numbers: ContextVar[dict[str, int]] = ContextVar("numbers")


@contextmanager
def bibliography() -> Iterator[dict[str, int]]:
    """Collects the references that are cited within it."""
    token = _numbers.set({})
    try:
        yield _numbers.get()
    finally:
        _numbers.reset(token)


def cite(reference: str) -> str:
    """To follow a word directly. Not for a caption or an answer, which must make sense alone."""
    numbers = _numbers.get({})
    number = numbers.setdefault(f"{reference.rstrip('.')}.", len(numbers) + 1)
    return f"\N{NO-BREAK SPACE}[{number}]"


@cache
def known_references(kind: str) -> dict[str, str]:
    return dict(read_mapping(ROOT / "config" / "references.yaml")[kind])


def cite_method(name: str) -> str:
    return cite(known_references("methods")[name])


def cite_specification(family: str, version: str) -> str:
    """Empty if the manifest does not name its specification."""
    if version in ("", "unknown"):
        return ""
    title = known_references("families").get(family, f"The specification of {family}")
    standard = known_references("specifications").get(version.partition(",")[0])
    return cite(standard or f"{title}, {version}")


def cite_author(author: str) -> str:
    """Empty for an author of a user's claim, whose publication we do not know."""
    reference = known_references("publications").get(author)
    return cite(reference) if reference else ""
