"""`pqcycles add`"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from pqcycles.add.draft import Draft, draft_manifest
from pqcycles.add.family import Family, find_family
from pqcycles.add.origin import open_origin
from pqcycles.add.tree import Tree
from pqcycles.model.manifest import Manifest
from pqcycles.model.names import folded
from pqcycles.model.typed import Typed
from pqcycles.model.values import Name
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.errors import BadInput
from pqcycles.util.files import write_atomically
from pqcycles.util.places import ROOT
from pqcycles.util.text import plain_characters, printable

_FOLDERS = ("kems", "sigs")


class _Options(Typed):
    name: Name


def add_scheme(source: str, name: str, commit: str | None, within: str, force: bool) -> None:
    here = Path.cwd().resolve()
    name = _Options.parse({"name": plain_characters(name)}, "--name").name
    manifests = [path for f in _FOLDERS for path in sorted(Path(f).glob("*.y*ml"))]
    replaced = [path for path in manifests if folded(path.stem) == folded(name)]
    if replaced and not force:
        raise BadInput(f"{replaced[0]} exists. Choose another --name, or replace it with --force.")

    origin = open_origin(source, commit, within, here)
    tree = Tree(origin.folder)
    try:
        family = find_family(tree, origin.scope, name)
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None
    draft = draft_manifest(tree, family, name, origin.source)
    # Two manifests that define the same set would break every later command.
    for taken, other in _name_clashes(family, [path for path in manifests if path not in replaced]):
        raise BadInput(f"{other} already defines `{taken}`. Choose another --name.")
    text = draft.text()
    manifest = Manifest.parse(yaml.safe_load(text), source)
    path = Path("sigs" if manifest.kind == "signature" else "kems", f"{name}.yaml")
    for old in replaced:
        if old != path:
            raise BadInput(f"{old} has the same name. Remove it, or choose another --name.")
    shipped = [p for f in _FOLDERS for p in (ROOT / f).glob("*.yaml") if here != ROOT]
    for hidden, _ in _name_clashes(family, shipped):
        draft.remarks.append(f"In this folder it overrides the catalogue's {hidden}.")
    write_atomically(path, text.encode())
    print(_summary(path, family, draft))


def _name_clashes(family: Family, manifests: list[Path]) -> Iterator[tuple[str, Path]]:
    ours = set(map(folded, family.sets))
    for path in manifests:
        sets = None
        with suppress(BadInput):
            sets = read_mapping(path).get("sets")
        for name in sets if isinstance(sets, dict) else ():
            if folded(name) in ours:
                yield name, path


def _summary(path: Path, family: Family, draft: Draft) -> str:
    lines = [f"Wrote {path}: {draft.keys['kind']}; {', '.join(draft.keys['implementations'])}."]
    for name, member in family.sets.items():
        facts = draft.keys["sets"][name]
        sealed = "signature" if draft.keys["kind"] == "signature" else "ciphertext"
        labels = {"public_key": "public key", "secret_key": "secret key", "sealed": sealed}
        sizes = ", ".join(
            f"{label} {member.first.sizes.get(f'{key}_bytes') or '?'}"
            for key, label in labels.items()
        )
        has_answers = "known_answer" in facts or "known_answer_file" in facts
        lines.append(f"  {name}: {sizes} bytes{'; known answers' * has_answers}")
    lines += [f"Note: {remark}" for remark in draft.remarks]
    lines += [f"To do: {problem}" for problem in draft.problems]
    lines.append(
        f"Nothing was built. A study with `schemes: [{next(iter(family.sets))}]` builds it "
        "and runs its code with your permissions."
    )
    return "\n".join(map(printable, lines))
