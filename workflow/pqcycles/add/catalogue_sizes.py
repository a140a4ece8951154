"""The sizes of the catalogue's schemes. Run this module to rewrite the stored ones."""

from functools import cache
from pathlib import Path

import yaml

from pqcycles.add.compiler import any_compiler, constants, image_compiler
from pqcycles.build.sources.fetch import fetch_written
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.catalogue import Catalogue, Scheme
from pqcycles.model.variant import Variant
from pqcycles.planning.recipes import find_implementation, implementation_names, make_recipe
from pqcycles.util.places import ROOT

SIZE_KEYS = ("public_key_bytes", "secret_key_bytes", "sealed_bytes")
# Stored, so that suggesting a scheme does not download every source.
_STORED = Path(__file__).with_suffix(".yaml")
Sizes = list[int | None]


@cache
def stored_sizes() -> dict[str, Sizes]:
    return dict(yaml.safe_load(_STORED.read_text()))


def sizes_of(scheme: Scheme) -> Sizes:
    scheme = scheme.each_part[0]
    if scheme.manifest.kind == "function":
        return [None] * len(SIZE_KEYS)
    if scheme.path.parent.parent == ROOT and scheme.name in stored_sizes():
        return stored_sizes()[scheme.name]
    return compiled_sizes(scheme, any_compiler())


def compiled_sizes(scheme: Scheme, toolchain: Toolchain) -> Sizes:
    variant = Variant(implementation=implementation_names(scheme)[0], flags=[])
    implementation = find_implementation(scheme, variant)
    assert implementation
    recipe = make_recipe(scheme, variant, implementation, "", "", {})
    files = {f"own/{name}": text for name, text in recipe.own_files.items()}
    flags = [
        *("-Iown", *(f"-Isrc/{folder}" for folder in recipe.includes)),
        *(*(f"-D{define}" for define in recipe.defines), "-includebinding.h"),
    ]
    source = fetch_written(implementation.source or scheme.manifest.source, scheme.path)
    macros = [f"PQC_{key.upper()}" for key in SIZE_KEYS]
    return constants(toolchain, source, files | {"binding.h": recipe.binding}, flags, macros)


if __name__ == "__main__":
    keyed = (own for own in Catalogue(ROOT).schemes.values() if own.manifest.kind != "function")
    sizes = {scheme.name: compiled_sizes(scheme, image_compiler()) for scheme in keyed}
    heading = f"# Written by `python -m pqcycles.add.catalogue_sizes`: {', '.join(SIZE_KEYS)}.\n"
    _STORED.write_text(heading + yaml.safe_dump(sizes, default_flow_style=None, sort_keys=False))
