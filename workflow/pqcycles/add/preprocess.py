"""Follows a file's includes and conditions, to learn what it defines and what it needs."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pqcycles.add.c_macros import Macro, expand, holds, parse_definition
from pqcycles.add.ctext import IDENTIFIER, Declaration, declarations, outline, pieces
from pqcycles.add.layout import Site
from pqcycles.add.stub_headers import NAMESPACES, stub_header
from pqcycles.add.tree import Tree, distance, is_auxiliary, is_foreign, is_within
from pqcycles.util.errors import BadInput

_MAX_DEPTH = 64
_MAX_INCLUDES = 5000
_PREDEFINED = [
    *("__GNUC__=13", "__STDC__", "__STDC_VERSION__=201710L", "__SIZEOF_INT128__=16", "__LP64__"),
    *("__linux__", "__linux", "__unix__", "__ELF__", "__x86_64__", "__amd64__", "__SSE2__"),
    *("__BYTE_ORDER__=1234", "__ORDER_LITTLE_ENDIAN__=1234", "__ORDER_BIG_ENDIAN__=4321"),
]
_SYSTEM_HEADER = re.compile(
    r"(sys|linux|asm|arpa)/.*|(std\w+|strings?|math|assert|errno|limits|float|fenv|time|ctype|"
    r"inttypes|unistd|fcntl|malloc|memory|alloca|endian|byteswap|signal|pthread|complex|cpuid|"
    r"features|\w*intrin)\.h"
)


@dataclass
class Unit:
    """A translation unit: a file with everything that it includes."""

    macros: dict[str, Macro]
    files: list[str] = field(default_factory=list)
    folders: set[str] = field(default_factory=set)
    """The folders of the include path in which it found a header."""
    declared: list[Declaration] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)
    uses_outside_headers: set[str] = field(default_factory=set)
    generated: dict[str, str] = field(default_factory=dict)
    outside: list[str] = field(default_factory=list)
    """Headers that neither the source nor the C library has."""
    errors: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)

    @cached_property
    def exports(self) -> dict[str, Declaration]:
        return {d.name: d for d in self.declared if d.kind != "prototype" and not d.is_static}

    @cached_property
    def needs(self) -> set[str]:
        return self.uses - {d.name for d in self.declared if d.kind != "prototype"}

    @cached_property
    def prototypes(self) -> set[str]:
        return {d.name for d in self.declared if d.kind == "prototype"}

    def symbol(self, name: str) -> str:
        """Returns the linker's symbol for `name`."""
        return expand(name, self.macros)


class Preprocessor:
    """Reads one implementation under a list of defines, extending the include path as needed."""

    def __init__(self, tree: Tree, site: Site, defines: Sequence[str]) -> None:
        self.tree, self.site = tree, site
        self.search_path: list[str] = []
        self.defines = [*defines, *self._namespaces()]
        self._units: dict[tuple[str, ...], Unit] = {}

    def read(self, *files: str) -> Unit:
        if files not in self._units:
            given = (
                define.replace("=", " ", 1) if "=" in define else f"{define} 1"
                for define in [*_PREDEFINED, *self.defines]
            )
            reading = _Reading(self, Unit(dict(map(parse_definition, given))))
            try:
                self._units[files] = reading.of(files)
            except BadInput as error:
                raise BadInput(f"{files[0]}: {error} Write its manifest by hand.") from None
        return self._units[files]

    def locate(self, name: str, beside: str | None, unit: Unit) -> str | None:
        for folder in [beside] * (beside is not None) + [*self.search_path]:
            path = posixpath.normpath(posixpath.join(folder or "", name))
            if path in self.tree.files:
                unit.folders.update([folder or ""] * (folder != beside))
                return path
        tail = "/" + posixpath.normpath(name)
        folders = [f"/{f}"[1 : -len(tail)] for f in self.site.files if f"/{f}".endswith(tail)]
        if not folders:
            return None
        self.search_path.append(min(folders, key=self._penalty))
        return self.locate(name, None, unit)

    def _penalty(self, folder: str) -> tuple[object, ...]:
        site = self.site
        home = posixpath.dirname(site.entries[0].file)
        return (
            is_auxiliary(f"{folder}/.", site.root),
            is_foreign(folder.removeprefix(site.root)),
            not is_within(folder, site.root),
            folder != home and not site.makefile.mentions(folder),
            distance(folder, home),
        )

    @cached_property
    def mentioned(self) -> frozenset[str]:
        code = (self.tree.code(f) for f in self.site.files if f.endswith((".c", ".h", ".S")))
        return frozenset().union(*(_mentions(text)[0] for text in code))

    def _namespaces(self) -> list[str]:
        return [f"{name}(name)=scheme_##name" for name in NAMESPACES if name in self.mentioned]


@lru_cache(maxsize=16384)
def _mentions(code: str) -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
    """Returns the code's identifiers, and its calls of the form NAMESPACE(name)."""
    calls = re.findall(r"\b(\w+)\s*\(\s*(\w+)\s*\)", code)
    return frozenset(IDENTIFIER.findall(code)), frozenset(calls)


class _Reading:
    def __init__(self, preprocessor: Preprocessor, unit: Unit) -> None:
        self._preprocessor, self._unit = preprocessor, unit
        self._outside: list[str] = []
        self._braces = 0
        self._once: set[str] = set()
        self._is_assembly = False

    def of(self, files: Sequence[str]) -> Unit:
        self._is_assembly = files[0].lower().endswith(".s")
        if self._is_assembly:
            self._unit.macros["__ASSEMBLER__"] = Macro("1")
        for file in files:
            if file in self._preprocessor.tree.files:
                self._read(file, self._preprocessor.tree.code(file), 0)
            else:
                self._include(f'"{file}"', "", 0)
        self._unit.declared += declarations(" ".join(self._outside))
        return self._unit

    def _read(self, file: str, code: str, depth: int) -> None:
        unit = self._unit
        if file in self._once or depth > _MAX_DEPTH:
            return
        unit.files.append(file)
        if len(unit.files) > _MAX_INCLUDES:
            raise BadInput(f"it includes more than the limit of {_MAX_INCLUDES:,} files.")
        taken: list[bool | None] = []  # None: no later branch is taken either
        for directive, text in pieces(code):
            if directive in ("if", "ifdef", "ifndef"):
                taken.append(self._holds(directive, text) if all(taken) else None)
            elif directive in ("elif", "else") and taken:
                unit.conditions.append(text)
                taken[-1] = self._holds(directive, text) if taken[-1] is False else None
            elif directive == "endif":
                del taken[-1:]
            elif not all(taken):
                continue
            elif directive == "define":
                unit.macros.update([parse_definition(text)])
            elif directive == "undef":
                unit.macros.pop(text, None)
            elif directive == "include":
                self._include(text, file, depth)
            elif directive == "error":
                unit.errors.append(f"{file} stops with #error {text[:100]}")
            elif (directive, text) == ("pragma", "once"):
                self._once.add(file)
            elif not directive:
                self._take_code(text, file)

    def _holds(self, directive: str, text: str) -> bool:
        forms = {"ifdef": "defined({})", "ifndef": "!defined({})", "else": "1"}
        condition = forms.get(directive, "{}").format(text)
        self._unit.conditions.append(condition)
        return holds(condition, self._unit.macros)

    def _include(self, text: str, file: str, depth: int) -> None:
        unit, preprocessor = self._unit, self._preprocessor
        written = text if text.startswith(("<", '"')) else expand(text, unit.macros)
        found = re.match(r'"([^"]+)"|<([^>]+)>', written)
        name = (found[1] or found[2].replace(" ", "")) if found else written
        is_quoted = written.startswith('"')
        is_standard = _SYSTEM_HEADER.fullmatch(name)
        if is_standard and not is_quoted:
            return
        beside = posixpath.dirname(file) if is_quoted and file in preprocessor.tree.files else None
        if path := preprocessor.locate(name, beside, unit):
            self._read(path, preprocessor.tree.code(path), depth + 1)
        elif generated := stub_header(name, preprocessor.mentioned):
            unit.generated[name] = generated
            self._read(name, generated, depth + 1)
        elif not is_standard:
            unit.outside.append(name)

    def _take_code(self, code: str, file: str) -> None:
        unit = self._unit
        if self._is_assembly:
            for symbol in re.findall(r"^\s*\.globa?l\s+(.+)$", code, re.M):
                name = unit.symbol(symbol).replace(" ", "")
                unit.declared.append(Declaration(name, "function", is_static=False))
            used = self._names_in(code)
        else:
            outside, inside, self._braces = outline(code, self._braces)
            outside, from_macros, _ = outline(expand(outside, unit.macros), 0)
            self._outside.append(outside)
            initial_values = " ".join(re.findall(r"=[^;]*", outside))
            used = self._names_in(inside) | _mentions(from_macros + initial_values)[0]
        unit.uses |= used
        if not file.endswith(".h"):
            unit.uses_outside_headers |= used

    def _names_in(self, code: str) -> set[str]:
        """Expands only the identifiers, which is much faster than expanding whole bodies."""
        macros = self._unit.macros
        found: set[str] = set()
        seen: set[str] = set()
        texts = [code]
        while texts:
            names, calls = _mentions(texts.pop())
            found |= {name for name in names if name not in macros}
            simple = [f"{name}({word})" for name, word in calls if name in macros]
            for name in (macros.keys() & names) - seen:
                seen.add(name)
                if macros[name].parameters is None:
                    simple.append(name)
                texts.append(macros[name].body)
            for text in simple:
                found |= _mentions(expand(text, macros))[0]
        return found
