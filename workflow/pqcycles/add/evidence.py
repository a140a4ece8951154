"""Finds what a source states about a parameter set: known answers, and PQClean's META.yml."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from pqcycles.add.compilation import Build
from pqcycles.add.tree import Tree, ancestors, is_within, words
from pqcycles.model.yamlfile import read_mapping
from pqcycles.runner.gate.answers import first_record
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed

# The start of the first seed of NIST's generator. The gate can reproduce no other seed.
_FIRST_SEED = "061550234D158C5E"
# SUPERCOP marks what a scheme claims with an empty file.
_GOALS = {"goal-indcca2": "IND-CCA", "goal-indcca": "IND-CCA", "goal-indcpa": "IND-CPA"}
_FIELDS = {"pk": "public_key_bytes", "sk": "secret_key_bytes", "ct": "sealed_bytes"}


def stated_facts(tree: Tree, build: Build) -> dict[str, Any]:
    """Returns keys of the manifest's parameter set."""
    home = build.site.entries[0].file
    paths = [tree.folder / folder / "META.yml" for folder in ancestors(home)[:3]]
    if re.fullmatch(r"[\w-]+", build.called):
        paths += [tree.folder / f / f"{build.called}_META.yml" for f in ancestors(home)[:2]]
    for path in paths:
        with suppress(BadInput):
            meta = read_mapping(path)
            if path.name != "META.yml":  # outside PQClean nothing keeps the hash up to date
                return _facts(meta | {"nistkat-sha256": ""})
            return _facts(_entry_of(meta, build))
    goals = {name: posixpath.join(posixpath.dirname(build.site.checksum), name) for name in _GOALS}
    return next(({"security": _GOALS[n]} for n, path in goals.items() if path in tree.files), {})


def _entry_of(meta: dict[str, Any], build: Build) -> dict[str, Any]:
    """pq-code-package lists every parameter set in one file."""
    entries = meta.get("implementations")
    fitting = [
        entry
        for entry in (entries if isinstance(entries, list) else [])
        if isinstance(entry, dict)
        and str(entry.get("length-public-key")) == str(build.sizes.get("public_key_bytes", ""))
    ]
    return fitting[0] if len(fitting) == 1 else meta


def answer_generator(tree: Tree, build: Build) -> str:
    """PQClean has test/common/NAMEkatrng.c for a scheme whose known answers do not use NIST's."""
    for file in tree.files:
        own = re.search(r"(?:^|/)test/common/(\w+)katrng\.c$", file)
        if own and own[1] in words(build.site.entries[0].file) and "shake256" in tree.code(file):
            return "shake256"
    return ""


def _facts(meta: dict[str, Any]) -> dict[str, Any]:
    forms = {
        "level": ("claimed-nist-level", "[1-5]$"),
        "security": ("claimed-security", "IND-C[CP]A|[ES]UF-CMA"),
        "known_answer": ("nistkat-sha256", "[0-9a-f]{64}$"),
    }
    found = {key: re.match(form, str(meta.get(name))) for key, (name, form) in forms.items()}
    return {key: int(m[0]) if key == "level" else m[0] for key, m in found.items() if m}


class AnswerFiles:
    def __init__(self, tree: Tree, within: str) -> None:
        self._records: dict[str, tuple[str, dict[str, str]]] = {}
        for file in tree.under(within):
            if file.lower().endswith(".rsp"):
                with (tree.folder / file).open(encoding="utf-8-sig", errors="replace") as lines:
                    title = lines.readline(200)
                    lines.seek(0)
                    self._records[file] = (title.strip("# \n"), first_record(lines))

    def find(self, build: Build, names: Sequence[str]) -> tuple[str | None, str]:
        """Returns the .rsp file of the set called one of `names`, or why there is none."""
        fitting = [f for f, (_, record) in self._records.items() if _fits(record, build)]
        if not fitting:
            others = f" ({listed(self._records, 3)}: other sizes or seeds)" if self._records else ""
            return None, f"no known answers were found{others}."

        def similarity(file: str) -> tuple[bool, bool, float]:
            title = self._records[file][0]
            last_folder = posixpath.basename(posixpath.dirname(file))
            labels = [posixpath.basename(file)[:-4], last_folder]
            ratios = (
                SequenceMatcher(None, "".join(words(name)), "".join(words(label))).ratio()
                for name in filter(None, names)
                for label in labels
            )
            is_titled = bool(build.called) and words(title) == words(build.called)
            return is_within(file, build.site.root), is_titled, max(ratios, default=0)

        best = max(map(similarity, fitting))
        tied = [file for file in fitting if similarity(file) == best]
        if any(self._records[file][1] != self._records[tied[0]][1] for file in tied):
            return None, f"several files fit it: {listed(tied)}. Give one as `known_answer_file`."
        return tied[0], ""


def _fits(record: dict[str, str], build: Build) -> bool:
    sealed = {"kem": "ct", "signature": "sm", "encryption": "c"}[build.site.kind]
    if not record.get("seed", "").startswith(_FIRST_SEED) or not record.get(sealed):
        return False
    sizes = {field: build.sizes.get(key) for field, key in _FIELDS.items() if field in record}
    return all(size in (None, len(record[field]) // 2) for field, size in sizes.items())
