"""Finds the implementations in a source, by where a scheme's three functions are defined."""

import posixpath
import re
from dataclasses import dataclass, field, replace

from pqcycles.add.ctext import defined_names
from pqcycles.add.makefile import Makefile, read_makefile
from pqcycles.add.tree import Tree, ancestors, is_auxiliary, is_within, words
from pqcycles.model.manifest import Kind
from pqcycles.util.grouping import grouped

KEYGEN = "(keypair|keygen|key_gen)"
_ENCAPS, _DECAPS = "enc(aps?|apsulate)?", "dec(aps?|apsulate)?"
# The NIST names first. A KEM comes before the encryption scheme that it is built on.
_NAMINGS: list[tuple[Kind, tuple[str, str, str]]] = [
    ("kem", (f"crypto_kem_{KEYGEN}", f"crypto_kem_{_ENCAPS}", f"crypto_kem_{_DECAPS}")),
    (
        "signature",
        (f"crypto_sign_{KEYGEN}", "crypto_sign(_sign|_ctx)?", "crypto_sign_open(_ctx)?"),
    ),
    ("signature", (f"crypto_sign_{KEYGEN}", "crypto_sign_signature", "crypto_sign_verify")),
    ("encryption", (f"crypto_encrypt_{KEYGEN}", "crypto_encrypt", "crypto_encrypt_open")),
    ("kem", (f"kem_{KEYGEN}", f"kem_{_ENCAPS}", f"kem_{_DECAPS}")),
    ("signature", (f"sign_{KEYGEN}", "sign", "sign_open")),
    ("signature", (f"sign_{KEYGEN}", "sign_signature", "sign_verify")),
    ("kem", (rf"crypto_\w+_{KEYGEN}", r"crypto_\w+_enc", r"crypto_\w+_dec")),
    ("kem", (KEYGEN, "encaps?(ulate)?", "decaps?(ulate)?")),
]
# The folders in which SUPERCOP and PQClean keep each kind of scheme.
KIND_FOLDERS = {"crypto_kem": "kem", "crypto_sign": "signature", "crypto_encrypt": "encryption"}
# The macros that switch on the assembly of mlkem-native and mldsa-native.
_BACKEND = re.compile(r"\w+_USE_NATIVE_BACKEND_(ARITH|FIPS202)")
SHARED_FOLDERS = {"common", "lib", "shared", "include", "third_party", "external", "utils"}
_IMPLEMENTATION_WORDS = {
    "avx2": {"avx2", "avx"},
    "ref": {"ref", "reference", "clean", "portable"},
    "opt": {"opt", "optimized", "optimised", "additional", "amd64", "x64", "sse", "vec", "aesni"},
}
_FILLERS = {"implementation", "implementations", "alternative", "crypto", "kem", "sign"}


@dataclass(frozen=True)
class Entry:
    """One of the three functions, under the name that its file uses."""

    name: str
    file: str


_Scheme = tuple[Kind, tuple[Entry, ...]]


@dataclass(frozen=True)
class Site:
    """The folder of one implementation, of one parameter set or of several."""

    root: str
    kind: Kind
    entries: tuple[Entry, ...]
    files: list[str]
    """Its own files, and those of shared folders above it, such as common/."""
    label: str
    """Its path from the folder that was asked for."""
    makefile: Makefile = field(default_factory=Makefile)
    checksum: str = ""
    """SUPERCOP's `checksumsmall` file, if there is one."""
    switches: tuple[str, ...] = ()
    """The defines that make this the vector implementation of a folder that has two."""

    @property
    def home(self) -> str:
        return posixpath.dirname(self.entries[0].file)

    @property
    def prefix(self) -> str:
        before, found, _ = self.entries[0].name.partition("crypto_")
        return before if found else ""

    @property
    def implementation(self) -> str:
        if self.switches:
            return "avx2"
        for folder in reversed(self.label.split("/")):
            for name, signs in _IMPLEMENTATION_WORDS.items():
                if signs.intersection(words(folder)):
                    return name
        return "ref"

    @property
    def parameter_set(self) -> str:
        """A key that all implementations of one parameter set share."""
        return set_key(self.label)


def set_key(path: str) -> str:
    """Returns the words of a path, without those that name an implementation."""
    ignored = _FILLERS.union(*_IMPLEMENTATION_WORDS.values())
    return "-".join(p for p in re.findall(r"[A-Za-z0-9+]+", path) if p.lower() not in ignored)


def scheme_folders(tree: Tree, scope: str) -> dict[str, _Scheme]:
    """Returns the folders that define a scheme's functions, in C files or inline in headers."""
    found = {}
    code = [file for file in tree.under(scope) if file.endswith((".c", ".h"))]
    for folder, files in grouped(code, posixpath.dirname).items():
        if not any(re.search(KEYGEN, tree.text(file).lower()) for file in files):
            continue
        parents = (tree.folder / folder).parts[-3:]
        kinds = [KIND_FOLDERS[part] for part in parents if part in KIND_FOLDERS]
        # A test may define stubs, so it comes last.
        files.sort(key=lambda file: (file.endswith(".h"), tree.has_main(file)))
        entries = [Entry(name, file) for file in files for name in defined_names(tree.code(file))]
        if any(file.endswith(".c") for file in files) and (scheme := scheme_among(entries, kinds)):
            found[folder] = scheme
    return {f: s for f, s in found.items() if not is_auxiliary(f"{f}/.", scope)} or found


def find_sites(tree: Tree, scope: str) -> list[Site]:
    found = scheme_folders(tree, scope)
    sites = [_site(tree, scope, folder, found) for folder in found]
    for site in [site for site in sites if site.implementation == "ref"]:
        own = tree.under(site.home)
        switches = sorted(filter(_BACKEND.fullmatch, tree.identifiers(own)))
        if switches and any("x86_64" in file and file.endswith(".S") for file in own):
            sites.append(replace(site, switches=tuple(switches)))
    return sites


def scheme_among(functions: list[Entry], likely: list[str]) -> _Scheme | None:
    for kind, patterns in sorted(_NAMINGS, key=lambda naming: naming[0] not in likely):
        matches = [
            [entry for entry in functions if re.fullmatch(rf"(\w*_)?{pattern}", entry.name, re.I)]
            for pattern in patterns
        ]
        if all(matches):
            return kind, tuple(min(found, key=lambda e: len(e.name)) for found in matches)
    return None


def _site(tree: Tree, scope: str, folder: str, schemes: dict[str, _Scheme]) -> Site:
    kind, entries = schemes[folder]
    others = [other for other in schemes if other != folder]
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
            is_shared = first.lower() in SHARED_FOLDERS if slash else True
            if is_shared and not any(is_within(file, other) for other in schemes):
                files.append(file)
    makefiles = (
        path
        for above in [folder, *ancestors(folder)]
        for name in ("Makefile", "makefile", "GNUmakefile")
        if (path := posixpath.join(above, name)) in tree.files and is_within(above, root)
    )
    makefile = next((read_makefile(tree.text(path)) for path in makefiles), Makefile())
    checksums = (posixpath.join(f, "checksumsmall") for f in [folder, *ancestors(folder)[:2]])
    checksum = next((path for path in checksums if path in tree.files), "")
    if checksum:  # SUPERCOP compiles everything alike, and ignores Makefiles
        makefile = Makefile(defines=["SUPERCOP"], flags=["-fwrapv"])
    return Site(
        root=root,
        kind=kind,
        entries=entries,
        files=list(dict.fromkeys(files)),
        makefile=makefile,
        checksum=checksum,
        label=re.sub(r"(^|/)(src|source)$", "", folder.removeprefix(scope).lstrip("/")),
    )
