"""Finds the implementations in a source, by where a scheme's three functions are defined."""

import posixpath
import re
from dataclasses import dataclass

from pqcycles.add.makefile import Makefile, read_makefile
from pqcycles.add.tree import Tree, ancestors, is_auxiliary, is_within, words
from pqcycles.model.manifest import Kind

_DEFINITION = re.compile(r"\b(\w+)\s*\)?\s*\([^;{}()]*(?:\([^;{}()]*\)[^;{}()]*)*\)\s*\{")
_KEYGEN = "(keypair|keygen|key_gen)"
_ENCAPS, _DECAPS = "enc(aps?|apsulate)?", "dec(aps?|apsulate)?"
# The NIST names first. A KEM comes before the encryption scheme that it is built on.
_NAMINGS: list[tuple[Kind, tuple[str, str, str]]] = [
    ("kem", (f"crypto_kem_{_KEYGEN}", f"crypto_kem_{_ENCAPS}", f"crypto_kem_{_DECAPS}")),
    (
        "signature",
        (f"crypto_sign_{_KEYGEN}", "crypto_sign(_sign|_ctx)?", "crypto_sign_open(_ctx)?"),
    ),
    ("signature", (f"crypto_sign_{_KEYGEN}", "crypto_sign_signature", "crypto_sign_verify")),
    ("encryption", (f"crypto_encrypt_{_KEYGEN}", "crypto_encrypt", "crypto_encrypt_open")),
    ("kem", (f"kem_{_KEYGEN}", f"kem_{_ENCAPS}", f"kem_{_DECAPS}")),
    ("kem", (rf"crypto_\w+_{_KEYGEN}", r"crypto_\w+_enc", r"crypto_\w+_dec")),
    ("kem", (_KEYGEN, "encaps?(ulate)?", "decaps?(ulate)?")),
]
_SHARED = {"common", "lib", "shared", "include", "third_party", "external", "utils"}
_IMPLEMENTATION_WORDS = {
    "avx2": {"avx2", "avx"},
    "ref": {"ref", "reference", "clean", "portable"},
    "opt": {"opt", "optimized", "optimised", "additional", "amd64", "x64", "sse", "vec", "aesni"},
}
_FILLERS = {
    "implementation",
    "implementations",
    "additional",
    "alternative",
    "crypto",
    "kem",
    "sign",
}


@dataclass(frozen=True)
class Entry:
    """One of the three functions, under the name that its file uses."""

    name: str
    file: str


@dataclass(frozen=True)
class Site:
    """The folder of one implementation, of one parameter set or of several."""

    root: str
    kind: Kind
    entries: tuple[Entry, ...]
    files: list[str]
    """Its own files, and those of shared folders above it, such as common/."""
    makefile: Makefile
    label: str
    """Its path from the folder that was asked for."""

    @property
    def implementation(self) -> str:
        for folder in reversed(self.label.split("/")):
            for name, signs in _IMPLEMENTATION_WORDS.items():
                if signs.intersection(words(folder)):
                    return name
        return "ref"

    @property
    def parameter_set(self) -> str:
        """A key that all implementations of one parameter set share."""
        ignored = _FILLERS.union(*_IMPLEMENTATION_WORDS.values())
        parts = re.findall(r"[A-Za-z0-9+]+", self.label)
        return "-".join(part for part in parts if part.lower() not in ignored)


def find_sites(tree: Tree, scope: str) -> list[Site]:
    functions: dict[str, list[Entry]] = {}
    for file in tree.under(scope):
        if file.endswith(".c"):
            names = _DEFINITION.findall(tree.code(file))
            entries = functions.setdefault(posixpath.dirname(file), [])
            at = len(entries) if "main" in names else 0  # a test may define stubs
            entries[at:at] = [Entry(name, file) for name in dict.fromkeys(names)]
    found = {f: scheme for f, entries in functions.items() if (scheme := _scheme_among(entries))}
    found = {f: s for f, s in found.items() if not is_auxiliary(f"{f}/.", scope)} or found
    return [_site(tree, scope, folder, list(found), *found[folder]) for folder in found]


def _scheme_among(functions: list[Entry]) -> tuple[Kind, tuple[Entry, ...]] | None:
    for kind, patterns in _NAMINGS:
        matches = [
            [entry for entry in functions if re.fullmatch(rf"(\w*_)?{pattern}", entry.name, re.I)]
            for pattern in patterns
        ]
        if all(matches):
            return kind, tuple(min(found, key=lambda e: len(e.name)) for found in matches)
    return None


def _site(
    tree: Tree,
    scope: str,
    folder: str,
    all_folders: list[str],
    kind: Kind,
    entries: tuple[Entry, ...],
) -> Site:
    others = [other for other in all_folders if other != folder]
    root = folder
    for above in ancestors(folder):
        if not is_within(above, scope) or any(is_within(other, above) for other in others):
            break
        root = above
    inner = [other for other in others if is_within(other, root)]
    files = [f for f in tree.under(root) if not any(is_within(f, other) for other in inner)]
    for above in ancestors(root):
        for file in tree.under(above):
            first, slash, _ = file.removeprefix(above).lstrip("/").partition("/")
            is_shared = first.lower() in _SHARED if slash else True
            if is_shared and not any(is_within(file, other) for other in all_folders):
                files.append(file)
    makefiles = (
        path
        for above in [folder, *ancestors(folder)]
        for name in ("Makefile", "makefile", "GNUmakefile")
        if (path := posixpath.join(above, name)) in tree.files and is_within(above, root)
    )
    makefile = next(makefiles, None)
    return Site(
        root=root,
        kind=kind,
        entries=entries,
        files=list(dict.fromkeys(files)),
        makefile=read_makefile(tree.text(makefile)) if makefile else Makefile(),
        label=re.sub(r"(^|/)(src|source)$", "", folder.removeprefix(scope).lstrip("/")),
    )
