"""Works out how to compile one implementation of one parameter set."""

import glob
import posixpath
from dataclasses import dataclass

from pqcycles.add.c_macros import value_of
from pqcycles.add.cpu_features import AVX2_FEATURES, AVX2_MACROS, features_used, flags_for
from pqcycles.add.interface import find_interface
from pqcycles.add.layout import Site
from pqcycles.add.linking import link
from pqcycles.add.parameters import with_choice
from pqcycles.add.preprocess import Preprocessor
from pqcycles.add.randomness import arrange_randomness
from pqcycles.add.size_macros import identity
from pqcycles.add.tree import Tree, is_within


@dataclass(frozen=True)
class Build:
    """Most fields are a manifest's keys for an implementation."""

    site: Site
    called: str
    sizes: dict[str, int | None]
    files: list[str]
    exclude: list[str]
    includes: list[str]
    generated: dict[str, str]
    headers: list[str]
    prefix: str
    api: dict[str, str]
    defines: list[str]
    flags: list[str]
    libraries: list[str]
    requires: list[str]
    is_x86: bool
    has_avx2: bool
    uses_shared_code: bool
    own_randomness: str
    notes: list[str]
    """What a reader should know about its timings."""
    warnings: list[str]
    problems: list[str]
    """It cannot compile until these are fixed."""


def plan_build(tree: Tree, site: Site, choice: str) -> Build:
    wants_vectors = site.implementation != "ref"
    implied = AVX2_MACROS if wants_vectors else []
    preprocessor = Preprocessor(tree, site, with_choice(site, choice) + implied)
    interface = find_interface(preprocessor)
    called, sizes = identity(preprocessor)
    sizes = {key: value_of(interface.api[key], interface.unit.macros) for key in sizes}
    linked = link(preprocessor, wants_vectors, f"{called} {choice} {site.parameter_set}")
    randomness = arrange_randomness(
        linked, is_given_seed="pqc_random" in interface.generated.get("adapt.h", "")
    )
    units = [*linked.units.values(), interface.unit]

    features = features_used(name for unit in units for name in unit.uses)
    has_avx2 = "avx2" in features or site.implementation == "avx2"
    if has_avx2:
        features = list(dict.fromkeys(AVX2_FEATURES + [f for f in features if f != "sse4_2"]))
    warnings = list(linked.warnings)
    if features and not wants_vectors:
        warnings.append(f"`ref` is not portable C: it uses {', '.join(features)}.")

    used = {folder for unit in units for folder in unit.folders}
    includes = [folder for folder in preprocessor.search_path if folder in used]
    includes += [posixpath.dirname(file) for file in randomness.wrapped]
    assembly = [file for file in linked.units if file.lower().endswith(".s")]
    includes += [posixpath.dirname(file) for file in assembly]  # for the assembler's .include
    files, exclude = _patterns(tree, [f for f in linked.units if f not in randomness.wrapped])
    return Build(
        site=site,
        called=called,
        sizes=sizes,
        files=files,
        exclude=exclude,
        includes=[folder or "." for folder in dict.fromkeys(includes)],
        generated={name: text for unit in units for name, text in unit.generated.items()}
        | randomness.generated
        | interface.generated,
        headers=interface.headers,
        prefix=interface.prefix,
        api=interface.api,
        defines=[define for define in preprocessor.defines if define not in implied],
        flags=flags_for(features) + site.makefile.flags + ["-fcommon"] * linked.shares_variables,
        libraries=linked.libraries,
        requires=features,
        is_x86=bool(features or assembly),
        has_avx2=has_avx2,
        uses_shared_code=not all(is_within(file, site.root) for file in linked.units),
        own_randomness=randomness.own,
        notes=interface.notes,
        warnings=warnings,
        problems=interface.problems + linked.problems(tree),
    )


def _patterns(tree: Tree, chosen: list[str]) -> tuple[list[str], list[str]]:
    """Returns `files` and `exclude`, with a * wherever that is shorter."""
    groups: dict[tuple[str, str], list[str]] = {}
    for file in sorted(chosen):
        groups.setdefault((posixpath.dirname(file), file[-2:]), []).append(file)
    files, exclude = [], []
    for (folder, suffix), wanted in sorted(groups.items()):
        # Read the disk, because a * also matches the hidden files that macOS leaves in archives.
        present = (path.name for path in (tree.folder / folder).glob(f"*{suffix}"))
        unwanted = sorted({posixpath.join(folder, name) for name in present} - set(wanted))
        if len(unwanted) + 1 < len(wanted) and not any("/." in f"/{f}" for f in unwanted):
            files.append(posixpath.join(glob.escape(folder), f"*{suffix}"))
            exclude += unwanted
        else:
            files += wanted
    return files, exclude
