"""Finds function definitions in C text."""

import re
from dataclasses import dataclass

_LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'"""
_COMMENT = re.compile(rf"{_LITERAL}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.S)
_DEFINITION = re.compile(r"\b(\w+)\s*\)?\s*\([^;{}()]*(?:\([^;{}()]*\)[^;{}()]*)*\)\s*\{")
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")


@dataclass(frozen=True)
class Function:
    name: str
    returns: str
    parameters: tuple[str, ...]


def without_comments(text: str) -> str:
    joined = re.sub(r"\\[ \t]*\n", "", text)
    return _COMMENT.sub(lambda found: " " if found[1] else found[0], joined)


def defined_names(code: str) -> list[str]:
    """Returns the names that are followed by parameters and a body. `code` may contain macros."""
    return list(dict.fromkeys(_DEFINITION.findall(code)))


def definition(name: str, preprocessed: str) -> Function | None:
    pattern = rf"(\w+|\))\s+{re.escape(name)}\s*\(([^;{{}}]*)\)\s*\{{"
    for returns, inside in re.findall(pattern, preprocessed):
        # A parameter's array length is of no use, and may contain anything.
        plain = " ".join(re.sub(r"\[[^\]]*\]", "[]", inside).split())
        parameters = [part.strip() for part in re.split(r",(?![^(]*\))", plain)]
        return Function(name, returns.replace(")", "int"), tuple(parameters))
    return None
