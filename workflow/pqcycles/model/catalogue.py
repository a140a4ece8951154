"""Finds manifests, variants and studies. The user's take precedence over the shipped ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pqcycles.model.addition import Addition, is_addition
from pqcycles.model.manifest import Manifest, ParameterSet, loaded_operations, operations_of
from pqcycles.model.names import UNKNOWN, folded, match
from pqcycles.model.variant import CONTROL, Variant, Variants
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.errors import BadInput, input_from
from pqcycles.util.places import search_path

FOLDERS = ("kems", "sigs", "functions")  # of manifests


@dataclass(frozen=True)
class Scheme:
    name: str
    manifest: Manifest
    path: Path
    original: "Scheme | None" = None  # the scheme that its `same_as` names
    # If other manifests add to it: the scheme as each manifest has it, the family's first.
    # `manifest` then has the implementations of them all, whose paths are relative to their own.
    parts: tuple["Scheme", ...] = ()
    addition: Addition | None = None  # that this part comes from
    has_answers_elsewhere: bool = False  # its family has a `known_answer_file`

    @property
    def each_part(self) -> tuple["Scheme", ...]:
        return self.parts or (self,)

    def part_with(self, implementation: str) -> "Scheme":
        """The scheme as the manifest that defines this implementation has it."""
        name = folded(implementation)
        return next(
            (p for p in self.parts if name in map(folded, p.manifest.implementations)), self
        )

    @property
    def this_work(self) -> str:
        """What identifies a part that is compared with the prior work. It is empty for others."""
        return self.path.stem if self.addition and not self.addition.prior_work else ""

    @property
    def same_as(self) -> str | None:
        return self.parameters.same_as or self.manifest.same_as

    @property
    def parameters(self) -> ParameterSet:
        return self.manifest.sets[self.name]

    @property
    def operations(self) -> list[str]:
        kind, loads = self.manifest.kind, self.manifest.implementations.values()
        loaded = loaded_operations(kind) if any(code.loaded_keys for code in loads) else []
        return operations_of(kind, self.manifest.inner) + loaded

    def read_beside(self, name: str) -> str:
        """Returns the text of a file that the manifest names."""
        path = self.path.parent / name
        if not path.is_file():
            raise BadInput(f"{self.path}: it names the file {path}, which does not exist.")
        return path.read_text(encoding="utf-8-sig", errors="replace")


def _original(scheme: Scheme, name: str, others: Mapping[str, Scheme]) -> Scheme:
    original = others[folded(match("scheme", name, [other.name for other in others.values()]))]
    if original.same_as:
        raise ValueError(f"{original.name} is itself `same_as: {original.same_as}`. Name that.")
    if original.manifest.kind != scheme.manifest.kind:
        raise ValueError(
            f"{original.name} is of the kind `{original.manifest.kind}`, not "
            f"`{scheme.manifest.kind}`. Name another scheme."
        )
    if not original.parameters.known_answer:
        raise ValueError(
            f"{original.name} has no `known_answer` to compare with. Remove `same_as`, and give "
            "this set a `known_answer_file`."
        )
    return original


def _resolved(scheme: Scheme, others: Mapping[str, Scheme]) -> Scheme:
    """Gives a scheme the known answer and the facts of the one that its `same_as` names."""
    if not scheme.same_as:
        return scheme
    with input_from(f"{scheme.path}: {scheme.name}: same_as"):
        original = _original(scheme, scheme.same_as, others)
    own, theirs = scheme.manifest, original.manifest
    parameters = {
        "level": original.parameters.level or scheme.parameters.level,
        "known_answer": original.parameters.known_answer,
        "known_answer_file": None,
        "known_rejection": original.parameters.known_rejection,
    }
    facts: dict[str, object] = {
        "standing": theirs.standing,
        "standing_source": theirs.standing_source,
        "known_answer_generator": theirs.known_answer_generator,
        "sets": own.sets | {scheme.name: scheme.parameters.model_copy(update=parameters)},
    }
    if own.security == UNKNOWN:
        facts["security"] = original.parameters.security or theirs.security
    if own.optional_checks is None:
        facts["optional_checks"] = theirs.optional_checks
    if own.mathematics == UNKNOWN:
        facts["mathematics"] = theirs.mathematics
    if own.varies is None and theirs.varies is not None:
        facts["varies"] = [name for name in theirs.varies if name in scheme.operations]
    return replace(scheme, manifest=own.model_copy(update=facts), original=original)


def _added_to(schemes: Mapping[str, Scheme], addition: Addition, path: Path) -> Iterator[Scheme]:
    family = match("family", addition.into, (s.manifest.family for s in schemes.values()))
    sets = [name for name, s in schemes.items() if folded(s.manifest.family) == folded(family)]
    for typed, own in addition.sets.items():
        scheme = schemes[match(f"parameter set of {family}", typed, sets)]
        first, present = scheme.each_part[0], scheme.manifest.implementations
        for name in addition.implementations:
            if folded(name) in map(folded, present):
                other = scheme.part_with(name).path
                raise ValueError(f"{other} also has the implementation `{name}`. Rename one.")
        part = replace(
            first,
            manifest=addition.manifest(first.manifest, scheme.name, own),
            path=path,
            addition=addition,
            has_answers_elsewhere=bool(first.parameters.known_answer_file),
        )
        every = {"implementations": present | part.manifest.implementations}
        manifest = scheme.manifest.model_copy(update=every)
        yield replace(scheme, manifest=manifest, parts=(*scheme.each_part, part))


def _yaml_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
            yield path


class Catalogue:
    def __init__(self, working_folder: Path, without: Path | None = None) -> None:
        """`without` is a manifest that is about to be replaced."""
        self.working_folder = working_folder.resolve()
        self._roots = search_path(working_folder)
        self._without = without.resolve() if without else None

    @cached_property
    def _manifests(self) -> list[dict[Path, dict[str, Any]]]:
        """The keys of each root's manifests, the shipped ones first."""
        return [
            {
                path: read_mapping(path)
                for folder in FOLDERS
                for path in _yaml_files(root / folder)
                if path.resolve() != self._without
            }
            for root in reversed(self._roots)
        ]

    @cached_property
    def _additions(self) -> dict[Path, Addition]:
        every = (item for files in self._manifests for item in files.items())
        return {path: Addition.parse(keys, path) for path, keys in every if is_addition(keys)}

    @cached_property
    def schemes(self) -> dict[str, Scheme]:
        found = dict(self.families)
        for path, addition in self._additions.items():
            with input_from(path):
                found |= {scheme.name: scheme for scheme in _added_to(found, addition, path)}
        return found

    @cached_property
    def families(self) -> dict[str, Scheme]:
        """The schemes, without what other manifests add to them."""
        found: dict[str, Scheme] = {}
        for files in self._manifests:
            here: dict[str, Scheme] = {}
            for path in (path for path, keys in files.items() if not is_addition(keys)):
                manifest = Manifest.parse(files[path], path)
                for name in manifest.sets:
                    if duplicate := here.get(folded(name)):
                        raise BadInput(
                            f"{path}: {duplicate.path} also defines `{name}`. Rename one."
                        )
                    with input_from(f"{path}: {name}"):
                        here[folded(name)] = Scheme(name, manifest.for_set(name), path)
            for key, scheme in here.items():
                # A user's copy may keep the name of the shipped scheme that it is the same as.
                if scheme.same_as:
                    here[key] = _resolved(scheme, found | {k: here[k] for k in here if k != key})
            found = here | {key: scheme for key, scheme in found.items() if key not in here}
        return {scheme.name: scheme for scheme in found.values()}

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """config/variants.yaml may redefine the variant of an added implementation."""
        found = {folded(name): (name, own) for name, own in self.configured_variants.items()}
        for path, addition in self._additions.items():
            for name, variant in addition.variants.items():
                _, own = found.setdefault(folded(name), (name, variant))
                if folded(name) == CONTROL or folded(own.implementation) != folded(name):
                    raise BadInput(f"{path}: `{name}` is the name of another variant. Rename it.")
        return dict(found.values())

    @cached_property
    def configured_variants(self) -> dict[str, Variant]:
        found: dict[str, tuple[str, Variant]] = {}
        for path in self.config_files("variants.yaml"):
            for name, variant in Variants.parse(read_mapping(path), path).variants.items():
                if folded(name) == CONTROL:
                    raise BadInput(f"{path}: `{name}` is the name of the control. Choose another.")
                found[folded(name)] = (name, variant)
        return dict(found.values())

    @cached_property
    def studies(self) -> dict[str, Path]:
        folders = (root / "config" / "studies" for root in reversed(self._roots))
        return {path.stem: path for folder in folders for path in _yaml_files(folder)}

    def study_file(self, name_or_path: str) -> Path:
        path = self.working_folder / Path(name_or_path).expanduser()
        if path.is_file() or path.suffix.lower() in (".yaml", ".yml") or "/" in name_or_path:
            return path
        try:
            return self.studies[match("study", name_or_path, self.studies)]
        except ValueError as error:
            raise BadInput(f"{error} You can also give the path of a YAML file.") from None

    def config_files(self, name: str) -> list[Path]:
        """Returns the shipped file first, so that the user's overrides it."""
        paths = (root / "config" / name for root in reversed(self._roots))
        return [path for path in paths if path.is_file()]
