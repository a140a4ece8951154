"""The files that compilers, assemblers and linkers say they have read."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

_MAKE_WORD = re.compile(r"(?:\\[ #]|\S)+")
# Linkers print `path`, `path(member)`, `(path)member` or `-lname (path)`.
_MEMBER = re.compile(r"^-l\S+ \((.*)\)$|^\((.*\.a)\).*$|^(.*\.a)\(.*\)$", re.M)
_QUOTED = re.compile(rb'(?="([^"\\\n\0]{1,1000})\\?")')
_ASSEMBLER_INPUT = re.compile(rb'\.(incbin|include)[\s"\\]', re.I)


def prerequisites(rules: Path) -> list[str]:
    """Of the make rules that a compiler writes for -M or -MD."""
    lines = os.fsdecode(rules.read_bytes()).replace("\\\n", " ").splitlines()
    words = (word for line in lines for word in _MAKE_WORD.findall(line.partition(": ")[2]))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def linked_files(trace: Path) -> list[str]:
    """From what a linker prints for -t."""
    return _MEMBER.sub(r"\1\2\3", os.fsdecode(trace.read_bytes())).splitlines()


def option_files(options: Iterable[str]) -> list[str]:
    """The absolute paths in options such as -fprofile-use=FILE, which are in no other list."""
    return [path for option in options for path in re.findall(r'(?:^|[=,@"])(/[^,"]+)', option)]


def quoted_names(text: bytes) -> set[str]:
    return {os.fsdecode(name) for name in _QUOTED.findall(text)}


def is_stored_file(path: Path) -> bool:
    """And not one of the kernel's, such as /proc/cpuinfo, which code may name too."""
    return os.path.isfile(path) and path.parts[1] not in ("proc", "sys", "dev")


def assembler_inputs(files: Iterable[Path], places: Callable[[str], Iterable[Path]]) -> set[Path]:
    """The files that `.incbin` and `.include` may have read. `places` looks for a name.

    Clang's assembler cannot list them, and with link-time optimisation none runs before the link.
    A macro may supply the name, so wherever a directive occurs, every quoted name counts.
    """
    texts = [file.read_bytes() for file in files]
    found: set[Path] = set()
    if not any(map(_ASSEMBLER_INPUT.search, texts)):
        return found
    while texts:
        named = {path for name in quoted_names(texts.pop()) for path in places(name)}
        new = {path.resolve() for path in filter(is_stored_file, named)} - found
        found |= new
        texts += filter(_ASSEMBLER_INPUT.search, map(Path.read_bytes, new))
    return found
