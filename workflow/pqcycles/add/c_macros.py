"""Expands C macros and evaluates constant expressions."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from pqcycles.util.errors import BadInput

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|\w+|##|&&|\|\||<<|>>|[<>=!]=|\.\.\.|\S""")
_MAX_TOKENS = 500_000
_MAX_NESTING = 100


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[str, ...] | None = None


Macros = Mapping[str, Macro]


@lru_cache(maxsize=65536)
def parse_definition(text: str) -> tuple[str, Macro]:
    """Parses the text that follows #define."""
    found = re.match(r"(\w*)(?:\(([^)]*)\))?(.*)", text, re.S)
    assert found
    names = None if found[2] is None else found[2].replace("...", "__VA_ARGS__").split(",")
    return found[1], Macro(found[3].strip(), tuple(map(str.strip, names)) if names else None)


@lru_cache(maxsize=65536)
def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def expand(text: str, macros: Macros) -> str:
    tokens = _tokens(text)
    return text if macros.keys().isdisjoint(tokens) else " ".join(_Expansion(macros).of(tokens))


class _Expansion:
    # A name met inside its own expansion is marked, so that no later pass expands it.
    class _Finished(str):
        pass

    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._work = 0

    def of(self, tokens: list[str], active: tuple[str, ...] = (), nesting: int = 0) -> list[str]:
        self._work += len(tokens) + 1
        if self._work > _MAX_TOKENS or nesting > _MAX_NESTING:
            raise BadInput(f"a macro expands past the limit of {_MAX_TOKENS:,} tokens.")
        result: list[str] = []
        rest = tokens[::-1]
        while rest:
            token = rest.pop()
            macro = self._macros.get(token)
            if not macro or isinstance(token, self._Finished):
                result.append(token)
            elif token in active:
                result.append(self._Finished(token))
            elif (arguments := _take_arguments(macro, rest)) is None:
                result.append(token)
            else:
                body = self._substitute(macro, arguments, active, nesting + 1)
                result += self.of(body, (*active, token), nesting + 1)
                last = self._macros.get(result[-1]) if result and rest[-1:] == ["("] else None
                if last and last.parameters and result[-1] != token:
                    rest.append(result.pop())
        return result

    def _substitute(
        self, macro: Macro, arguments: dict[str, list[str]], active: tuple[str, ...], nesting: int
    ) -> list[str]:
        body = _tokens(macro.body)
        result: list[str] = []
        for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
            given = arguments.get(token, [token])
            if before == "#" and token in arguments:
                result[-1] = '"' + "".join(given).replace('"', "") + '"'
            elif before == "##" and result:
                result[-1:] = [*_tokens(result[-1] + "".join(given[:1])), *given[1:]] or [""]
            elif after == "##":
                result += given or [""]
            elif token != "##":
                result += self.of(given, active, nesting) if token in arguments else given
        return [token for token in result if token]


def _take_arguments(macro: Macro, rest: list[str]) -> dict[str, list[str]] | None:
    """Takes a call's arguments off the reversed tokens; None where no call follows."""
    if macro.parameters is None:
        return {}
    if rest[-1:] != ["("]:
        return None
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(len(rest) - 2, -1, -1):
        token = rest[index]
        depth += (token == "(") - (token == ")")
        if depth < 0:
            del rest[index:]
            arguments += [[]] * (len(macro.parameters) - len(arguments))
            return dict(zip(macro.parameters, arguments, strict=True))
        if token == "," and not depth and len(arguments) < len(macro.parameters):
            arguments.append([])
        else:
            arguments[-1].append(token)
    return None


# From the loosest binding to the tightest.
_BINARY: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << min(b, 64), ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: int(a / b), "%": operator.mod},
]
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": operator.invert,
    "-": operator.neg,
    "+": operator.pos,
}


def value_of(text: str, macros: Macros) -> int | None:
    """Returns None unless the text is a constant that needs no knowledge of types."""
    uncast = re.sub(r"\( ?(u?int\w*|size_t|unsigned[\w ]*|long) ?\)", "", expand(text, macros))
    tokens = _tokens(uncast)[::-1]
    try:
        value = _conditional(tokens)
    except (ValueError, IndexError, ArithmeticError, RecursionError):
        return None
    return None if tokens else int(value)


def holds(condition: str, macros: Macros) -> bool:
    """Evaluates a condition as #if does."""
    decided = re.sub(
        r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))",
        lambda found: str(int((found[1] or found[2]) in macros)),
        condition,
    )
    return bool(
        value_of(re.sub(r"\b[A-Za-z_]\w*( ?\([^()]*\))?", "0", expand(decided, macros)), {})
    )


def _conditional(tokens: list[str]) -> int:
    value = _binary(tokens, 0)
    if tokens[-1:] != ["?"]:
        return value
    tokens.pop()
    if_true = _conditional(tokens)
    tokens.pop()
    if_false = _conditional(tokens)
    return if_true if value else if_false


def _binary(tokens: list[str], level: int) -> int:
    if level == len(_BINARY):
        return _operand(tokens)
    value = _binary(tokens, level + 1)
    while tokens and tokens[-1] in _BINARY[level]:
        value = _BINARY[level][tokens.pop()](value, _binary(tokens, level + 1))
    return value


def _operand(tokens: list[str]) -> int:
    token = tokens.pop()
    if token in _UNARY:
        return _UNARY[token](_operand(tokens))
    if token == "(":
        value = _conditional(tokens)
        tokens.pop()
        return value
    digits = token.rstrip("uUlL")
    return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)
