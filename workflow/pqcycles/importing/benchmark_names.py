"""Finds the scheme and the operation in the name of a benchmark, which follows no convention."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pqcycles.importing.entries import Found, NotUnderstood, quoted
from pqcycles.importing.vocabulary import OPERATION, known_operation

FIELDS = re.compile(r"\{(scheme|operation|variant|)\}")
_ARGUMENT = re.compile(r"(\w+:)?-?\d+")
_SCHEME_THEN_WORDS = re.compile(r"(\S+(?: \d+)?) (.+)")
_MENTION = re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z])){OPERATION}(?![a-z])")


class Names(NamedTuple):
    scheme: str = ""
    operation: str = ""
    argument: str = ""  # whatever else tells benchmarks apart, such as /64
    variant: str = ""


def split_names(found: Found, template: str) -> None:
    """By `template` where it fits, and otherwise only where the name leaves no doubt."""
    given = dict.fromkeys(entry.name for entry in found.entries if entry.name)
    plain = {name: split_name(name) for name in given}
    schemes = {own.scheme for own in plain.values() if known_operation(own.operation)}
    names = {name: own for name, own in plain.items() if found.stored or _is_clear(own, schemes)}
    fitted = {name: own for name in given if template and (own := _fitted(name, template))}
    names |= fitted
    if given and not fitted:
        shown = f"Its benchmarks are {quoted(given)}. In --names, {{}} stands for any other text."
        found.advice = shown, _likely_options(given)
    if template and not fitted:
        raise NotUnderstood(f"--names {template} fits no benchmark's name.")
    if given and not names:
        raise NotUnderstood("its names do not show which part is the operation.")
    if unclear := [name for name in given if name not in names]:
        found.warnings.append(f"the names {quoted(unclear)} are not understood. Give --names.")
    found.entries = [
        replace(e, name="", **{k: v for k, v in names.get(e.name, Names())._asdict().items() if v})
        for e in found.entries
        if not e.name or e.name in names
    ]


def _is_clear(names: Names, schemes: set[str]) -> bool:
    """An operation that we do not know is one, unless it is a scheme or the name has a known one."""
    if known_operation(names.operation):
        return True
    is_glued = re.search(r"-\d+$" if names.scheme else r"\d\d", names.operation)
    is_swapped = names.operation in schemes or re.fullmatch(r"[A-Z]+-\d+", names.operation)
    return not (is_swapped or _MENTION.search(names.operation if is_glued else names.scheme))


def _fitted(name: str, template: str) -> Names | None:
    """A known operation decides where a scheme's name with the same separator ends."""
    for scheme, operation in ((".+?", OPERATION), (".+", ".+")):
        fields = {"scheme": scheme, "operation": operation, "variant": ".+"}
        pattern = "".join(
            re.escape(part) if at % 2 == 0 else f"(?P<{part}>{fields[part]})" if part else ".*?"
            for at, part in enumerate(FIELDS.split(template))
        )
        if match := re.fullmatch(f"{pattern}(?P<argument>/.*)?", name[:100]):
            return Names(**{key: own or "" for key, own in match.groupdict().items()})
    return None


def _likely_options(names: Iterable[str]) -> str:
    """For the user to confirm: the text around the first known operation, replaced by fields."""
    for found in filter(None, map(_MENTION.search, names)):
        before, after = found.string[: found.start()], found.string[found.end() :]
        fields = ("{scheme}", "{variant}") if re.search(r"\d", before) else ("{}", "{scheme}")
        start, end = re.sub(r".*[^\W_]", fields[0], before), re.sub(r"[^\W_].*", fields[1], after)
        option = f"--names {shlex.quote(start + '{operation}' + end)}"
        return f"{option} --scheme NAME,NAME" if re.match(r"\d+(/|$)", after) else option
    return "--names '{scheme}-{operation}'"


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
