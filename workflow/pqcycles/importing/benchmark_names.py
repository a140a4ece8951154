"""Finds the scheme and the operation in the name of a benchmark, which follows no convention."""

import re
from typing import NamedTuple

from pqcycles.importing.vocabulary import known_operation

_ARGUMENT = re.compile(r"(\w+:)?-?\d+")
_SCHEME_THEN_WORDS = re.compile(r"(\S+(?: \d+)?) (.+)")


class Names(NamedTuple):
    scheme: str
    operation: str
    argument: str  # whatever else tells benchmarks apart, such as /64


def split_name(name: str) -> Names:
    parts = name[:1000].split("/")
    arguments: list[str] = []
    while len(parts) > 1 and _ARGUMENT.fullmatch(parts[-1]):
        arguments.insert(0, parts.pop())
    for split in (_whole_part, _word_of_part):
        for at, part in enumerate(parts):
            if found := split(part):
                before, after = [*parts[:at], *filter(None, found[:1])], parts[at + 1 :]
                scheme, others = (before, after) if before else (after, [])
                return _names(scheme, found[1], others + arguments)
    if len(parts) == 1 and (words := _SCHEME_THEN_WORDS.fullmatch(parts[0])):
        return _names([words[1]], words[2], arguments)
    return _names(parts[:-1], parts[-1], arguments)


def _names(scheme: list[str], operation: str, arguments: list[str]) -> Names:
    return Names("/".join(scheme), operation, "".join(f"/{argument}" for argument in arguments))


def _whole_part(part: str) -> tuple[str, str] | None:
    return ("", part) if known_operation(part) else None


def _word_of_part(part: str) -> tuple[str, str] | None:
    """The rest of the part, and the operation. `generate + decap` is not a decapsulation."""
    if words := _SCHEME_THEN_WORDS.fullmatch(part):
        return (words[1], words[2]) if known_operation(words[2]) else None
    pieces = part.split("_")
    if sum(bool(known_operation(piece)) for piece in pieces) > 1:
        return None
    for rest, own in (
        (pieces[:-2], pieces[-2:]),
        (pieces[:-1], pieces[-1:]),
        (pieces[1:], pieces[:1]),
    ):
        if known_operation("_".join(own)):
            return "_".join(rest), "_".join(own)
    return None
