"""Finds manifests, variants and studies. The user's take precedence over the shipped ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqcycles.model.manifest import Manifest, ParameterSet, operations_of
from pqcycles.model.names import folded, match
from pqcycles.model.variant import CONTROL, Variant, Variants
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.errors import BadInput
from pqcycles.util.places import search_path


@dataclass(frozen=True)
class Scheme:
    name: str
    manifest: Manifest
    path: Path

    @property
    def parameters(self) -> ParameterSet:
        return self.manifest.sets[self.name]

    @property
    def operations(self) -> list[str]:
        return operations_of(self.manifest.kind, self.manifest.inner)


def _yaml_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
            yield path


class Catalogue:
    def __init__(self, working_folder: Path) -> None:
        self.working_folder = working_folder.resolve()
        self._roots = search_path(working_folder)

    @cached_property
    def schemes(self) -> dict[str, Scheme]:
        found: dict[str, Scheme] = {}
        for root in self._roots:
            here: dict[str, Scheme] = {}
            for path in (*_yaml_files(root / "kems"), *_yaml_files(root / "sigs")):
                manifest = Manifest.parse(read_mapping(path), path)
                for name in manifest.sets:
                    if duplicate := here.get(folded(name)):
                        raise BadInput(
                            f"{path}: {duplicate.path} also defines `{name}`. Rename one."
                        )
                    here[folded(name)] = Scheme(name, manifest, path)
            found |= {key: scheme for key, scheme in here.items() if key not in found}
        return {scheme.name: scheme for scheme in found.values()}

    @cached_property
    def variants(self) -> dict[str, Variant]:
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
