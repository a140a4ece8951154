"""Reads C as text: its directives, its top-level code and its declarations."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

_LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'"""
_COMMENT = re.compile(rf"{_LITERAL}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.S)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(.*)$", re.M)
_ATTRIBUTE = re.compile(
    r"\b(__attribute__|__declspec|_Alignas|alignas|__asm__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
)
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Literal["function", "prototype", "variable", "tentative"]
    is_static: bool
    returns: str = ""
    parameters: tuple[str, ...] = ()


def without_comments(text: str) -> str:
    joined = re.sub(r"\\[ \t]*\n", "", text)
    return _COMMENT.sub(lambda found: " " if found[1] else found[0], joined)


@lru_cache(maxsize=4096)
def pieces(text: str) -> list[tuple[str, str]]:
    """Returns each directive with its argument. Code between directives has an empty name."""
    parts = _DIRECTIVE.split(text)
    found = [("", parts[0])]
    for name, argument, code in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        found += [(name or "null", argument.strip()), ("", code)]
    return [(name, rest) for name, rest in found if name or rest.strip()]


@lru_cache(maxsize=16384)
def outline(code: str, depth: int) -> tuple[str, str, int]:
    """Returns the top-level code with {} for each body, the bodies, and the final depth."""
    outside, inside = [], []
    for part in re.split(r"([{}])", re.sub(_LITERAL, '""', code)):
        if part == "{":
            outside += ["{}"] * (depth == 0)
            depth += 1
        elif part == "}":
            depth = max(depth - 1, 0)
        elif depth:
            inside.append(part)
        else:
            outside.append(part)
    return " ".join(outside), " ".join(inside), depth


def split_arguments(text: str) -> list[str]:
    arguments, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return [argument.strip() for argument in arguments]


def declarations(outside: str) -> list[Declaration]:
    statements = re.sub(r"\)\s*\{\}", ") {};", _ATTRIBUTE.sub(" ", outside)).split(";")
    return [found for statement in statements for found in _declared(" ".join(statement.split()))]


@lru_cache(maxsize=65536)
def _declared(statement: str) -> list[Declaration]:
    words = set(IDENTIFIER.findall(statement.partition("(")[0].partition("=")[0]))
    if not words or "typedef" in words:
        return []
    is_static = "static" in words or ("inline" in words and "extern" not in words)
    function = re.fullmatch(r"([^=(]*?)\b(\w+) ?\((?! ?\*)([^=]*)\) ?(\{\})?", statement)
    if function:
        parameters = [p for p in split_arguments(function[3]) if p not in ("", "void")]
        kind: Literal["function", "prototype"] = "function" if function[4] else "prototype"
        return [Declaration(function[2], kind, is_static, function[1].strip(), tuple(parameters))]
    if "extern" in words and "=" not in statement:
        return []
    found = []
    for part in split_arguments(re.sub(r"\b(struct|union|enum)\b ?\w* ?(\{\})?", "", statement)):
        if names := IDENTIFIER.findall(re.split(r"[\[=)]", part)[0]):
            found.append(
                Declaration(names[-1], "variable" if "=" in part else "tentative", is_static)
            )
    return found
