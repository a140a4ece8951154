"""What the compiler says of each loop, from a second compilation that makes the same code."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from pqcycles.build.binary import Code, read_code
from pqcycles.build.compile import compile_build
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features.instructions.measure.lines import Place, source_places
from pqcycles.model.plan import LINE_TABLES
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint

GCC_FLAGS = [*LINE_TABLES, "-fopt-info-vec-optimized-missed"]
CLANG_FLAGS = [
    *LINE_TABLES,
    *(f"-Rpass{kind}=loop-vectorize" for kind in ("", "-missed", "-analysis")),
]

_GCC = re.compile(r"^(.+?):(\d+):\d+: (?:optimized|missed): +(.*)$", re.M)
_CLANG = re.compile(r"^(?:remark: )?(.+?):(\d+):\d+: (?:remark: )?(.*?) \[-Rpass(\S*)=\S+\]$", re.M)
_TEMPORARY = re.compile(r"_\d+\b")
_GCC_GAVE_UP = "couldn't vectorize loop"
_LONGEST = 200


def parse_remarks(log: str) -> dict[Place, list[str]]:
    """By the place of the loop. Both compilers put a reason at the statement that it blames:
    GCC just after it gives up on the loop, and Clang just before."""
    said: list[tuple[str, str, str]] = []
    gcc = _GCC.findall(log)
    for (file, line, text), (*_, following) in zip(gcc, [*gcc[1:], ("",)], strict=False):
        if text == _GCC_GAVE_UP:
            said.append((file, line, following if following not in ("", text) else text))
        elif text.startswith("loop "):
            said.append((file, line, text))
    reasons: list[str] = []
    for file, line, text, kind in _CLANG.findall(log):
        if kind == "-analysis":
            reasons.append(text)
        else:
            said += [(file, line, one) for one in (reasons if kind and reasons else [text])]
            reasons = []
    remarks: dict[Place, dict[str, str]] = defaultdict(dict)
    for file, line, text in said:
        alike = _TEMPORARY.sub("_", text)  # for each copy of an inlined loop
        remarks[posixpath.normpath(file), int(line)].setdefault(
            alike, text.rstrip(".; ")[:_LONGEST]
        )
    return {place: list(texts.values()) for place, texts in remarks.items()}


def ask_compiler(
    candidate: Candidate, toolchain: Toolchain, code: Code, offsets: Iterable[int]
) -> tuple[dict[int, Place], dict[Place, list[str]]]:
    """The source line at each of `offsets` of the timed code, and the remarks on every line."""
    entry, recipe = candidate.entry, candidate.recipe
    asking = {
        "flags": [*recipe.flags, *GCC_FLAGS],
        "clang_flags": [*recipe.clang_flags, *CLANG_FLAGS],
    }
    parts = entry.parts | {"remarks": fingerprint(asking)}
    built = compile_build(
        entry.model_copy(update={"parts": parts}),
        recipe.model_copy(update=asking),
        candidate.built.source,
        toolchain,
    )
    if not built.binary:
        raise Failure(f"it does not compile with remarks on: {built.record.reason}")
    again = read_code(built.binary)
    if (again.offset, again.text) != (code.offset, code.text):
        raise Failure("compiled again with remarks on, it gives other code than was timed")
    log = (built.binary.parent / "log").read_text()
    return source_places(built.binary, offsets), parse_remarks(log)
