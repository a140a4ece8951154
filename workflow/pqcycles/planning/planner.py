"""Resolves a study against the catalogue. Every mistake in it is refused here, before any work."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pqcycles.build.commands import build_method
from pqcycles.build.harness import harness_fingerprint
from pqcycles.build.projects.tools import tool_packages
from pqcycles.build.sources.checkout import source_record
from pqcycles.build.sources.identify import SourceIdentifier, describe_source
from pqcycles.build.toolchains.identify import identify_toolchains
from pqcycles.features import registry
from pqcycles.model.catalogue import Catalogue, Scheme
from pqcycles.model.manifest import LOADED, WITH_LOADED_KEY
from pqcycles.model.names import match_all
from pqcycles.model.node import this_node
from pqcycles.model.plan import Plan, Recipe, SourcePlan, Submission, ToolchainPlan
from pqcycles.model.processor import own_processors
from pqcycles.model.protocols import PROTOCOLS, Protocol
from pqcycles.model.runfolder.records import (
    BuildEntry,
    Method,
    RunRecord,
    SchemeRecord,
    StudyRecord,
)
from pqcycles.model.study import (
    DEFAULT_LAYOUTS,
    LAYOUTS_PER_BLOCK,
    MAX_BUILDS,
    MAX_BUILDS_PER_SCHEME,
    Layer,
    Study,
)
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.appearance import resolve_appearance
from pqcycles.planning.choice import choose_schemes, choose_variants
from pqcycles.planning.compilers import Pairing, pair_compilers
from pqcycles.planning.input_files import input_texts
from pqcycles.planning.labels import variant_records
from pqcycles.planning.projects import why_not_buildable
from pqcycles.planning.recipes import as_applied, find_implementation, make_recipe
from pqcycles.planning.study import load_study
from pqcycles.util.errors import input_from
from pqcycles.util.files import fingerprint
from pqcycles.version import VERSION

# These have a hash of their own, or change no machine code.
_NOT_IN_THE_MANIFEST = {"source", "toolchain", "optional_checks", "prefix", "public", "line_tables"}
_NOT_IN_THE_MANIFEST |= {"passive", "is_reference"}


def load_study_file(
    catalogue: Catalogue, file: Path, under: Sequence[Layer] = (), over: Sequence[Layer] = ()
) -> Study:
    given = file, read_mapping(file, may_be_empty=True)
    return load_study(catalogue, given, file.stem[:100], under, over)


def plan_study_file(catalogue: Catalogue, file: Path) -> Plan:
    """Plans a study file as it is, without a profile or command-line options."""
    return make_plan(catalogue, load_study_file(catalogue, file), file)


def make_plan(
    catalogue: Catalogue, study: Study, origin: object, site: Submission | None = None
) -> Plan:
    protocol = PROTOCOLS[study.protocol]
    with input_from(origin):
        schemes = choose_schemes(catalogue, study)
        variants, own = choose_variants(catalogue, study, schemes)
        offered = dict.fromkeys(operation for scheme in schemes for operation in scheme.operations)
        named = study.operations or _default_operations(catalogue, schemes, own)
        operations = match_all("operation", named, offered)
        asked = list(operations) if study.operations else []
        if {"handshakes", "tls"}.intersection(study.focus) and "decaps" in operations:
            # The side that generated a key decapsulates without importing it.
            kept = WITH_LOADED_KEY["decaps"][1]
            if kept in _default_operations(catalogue, schemes, own) and kept not in operations:
                operations.append(kept)
        layouts = _layout_count(study.layouts, protocol)
        _require_within_limits(len(schemes), len(variants) * len(study.compilers or [None]))
        toolchains = identify_toolchains(study.compilers, catalogue.working_folder)
        others = [*variants, *operations, *(own.name for own in toolchains.values())]
        others += [*study.nodes, *(site.nodes if site else ()), this_node()]
        names = [scheme.name for scheme in schemes]
        appearance = resolve_appearance(study.appearance, names, catalogue, others=others)

    records = [_scheme_record(scheme, operations, named=asked) for scheme in schemes]
    sources = SourceIdentifier()
    pairings = pair_compilers(toolchains, {name: catalogue.variants[name] for name in variants})
    with_cross = toolchains | {pairing.key: pairing.toolchain for pairing in pairings}
    builds = [
        build
        for scheme, record in zip(schemes, records, strict=True)
        for build in _builds(
            catalogue, scheme, record, own[scheme.name], pairings, sources, layouts
        )
    ]
    processors = own_processors(catalogue.working_folder)
    run = RunRecord(
        pqcycles=VERSION,
        study=StudyRecord.model_validate(
            dict(study)
            | {
                "schemes": names,
                "variants": variants,
                "operations": operations,
                "compilers": [toolchain.name for toolchain in toolchains.values()],
            }
        ),
        method=Method(
            protocol=study.protocol,
            seed=study.seed,
            clock=study.clock,
            message_bytes=study.message_bytes,
            counts={name: getattr(study.counts, name) for name in protocol.counts},
            harness=harness_fingerprint(),
            layouts=layouts,
            block=LAYOUTS_PER_BLOCK if layouts > 1 else 1,
        ),
        appearance=appearance,
        microarchitectures=processors.microarchitectures,
        schemes=records,
        variants=variant_records(catalogue, variants, schemes, builds),
        sources=list(map(source_record, sources.found.values())),
        toolchains={toolchain.name: toolchain.recipe for toolchain in with_cross.values()},
        builds=[entry for entry, _ in builds],
    )
    plan = Plan(
        run=run,
        inputs=input_texts(catalogue, origin, schemes, with_cross.values()),
        timeout=study.timeout,
        sources=sources.found,
        toolchains=with_cross,
        recipes={entry.key: recipe for entry, recipe in builds if recipe},
        submission=submission_of(study, site or Submission()),
        latencies=processors.processors,
    )
    with input_from(origin):
        for settings in registry.settings():
            plan = settings.extend(plan, study, catalogue)
    return plan


def _layout_count(asked: int | None, protocol: Protocol) -> int:
    """One, or whole blocks. The published protocols time one link, as their authors did."""
    count = asked or (DEFAULT_LAYOUTS if protocol.shares_process else 1)
    if count > 1 and not protocol.shares_process:
        raise ValueError("`layouts` needs the protocol `paired`. Remove one of the two keys.")
    return count if count == 1 else count + -count % LAYOUTS_PER_BLOCK


def _default_operations(
    catalogue: Catalogue, schemes: list[Scheme], variants: dict[str, list[str]]
) -> list[str]:
    """Leaves out the operations on loaded keys unless one of a scheme's variants has them."""
    names = []
    for scheme in schemes:
        codes = (find_implementation(scheme, catalogue.variants[v]) for v in variants[scheme.name])
        has_loaded = LOADED.intersection(scheme.operations) and any(
            c and c.loaded_keys for c in codes
        )
        names += [name for name in scheme.operations if has_loaded or name not in LOADED]
    return names


def submission_of(study: Study, site: Submission) -> Submission:
    """`site` has the settings that only a profile can give."""
    nodes = list(dict.fromkeys(study.nodes))
    return site.model_copy(update={"nodes": nodes, "cpu": study.cpu, **dict(study.slurm)})


def _require_within_limits(schemes: int, builds_of_each: int) -> None:
    if builds_of_each > MAX_BUILDS_PER_SCHEME or schemes * builds_of_each > MAX_BUILDS:
        raise ValueError(
            f"{schemes} schemes with {builds_of_each} builds each exceed the limit of "
            f"{MAX_BUILDS_PER_SCHEME} builds per scheme and {MAX_BUILDS:,} in all. Split the study."
        )


def _scheme_record(scheme: Scheme, operations: list[str], *, named: list[str]) -> SchemeRecord:
    varies = scheme.manifest.varies
    if varies:
        loaded = (WITH_LOADED_KEY[name][1] for name in varies if name in WITH_LOADED_KEY)
        varies = varies + [name for name in loaded if name in operations and name not in varies]
    return SchemeRecord.model_validate(
        dict(scheme.manifest)
        | {
            "name": scheme.name,
            "varies": varies,
            "same_as": scheme.original and scheme.original.name,
            "same_as_family": scheme.original and scheme.original.manifest.family,
            "only_portable": bool(scheme.manifest.missing_vector_code)
            and len(scheme.manifest.implementations) == 1,  # a user may have added that code
            "level": scheme.parameters.level,
            "security": scheme.parameters.security or scheme.manifest.security,
            "operations": [name for name in operations if name in scheme.operations],
            "lacks": [name for name in named if name not in scheme.operations],
        }
    )


def _builds(
    catalogue: Catalogue,
    scheme: Scheme,
    record: SchemeRecord,
    variants: list[str],
    pairings: list[Pairing],
    sources: SourceIdentifier,
    layouts: int,
) -> Iterator[tuple[BuildEntry, Recipe | None]]:
    for pairing in (pairing for pairing in pairings if pairing.variant in variants):
        name, toolchain = pairing.variant, pairing.toolchain
        variant = catalogue.variants[name]
        code = find_implementation(scheme, variant)
        variant = as_applied(variant, code) if code else variant
        part = scheme.part_with(variant.implementation)
        recipe, parts, lacking = None, {}, None
        if code is None:
            lacking = f"it has no {variant.implementation} implementation"
        elif pairing.lacking:
            lacking = pairing.lacking
        elif code.build and (reason := why_not_buildable(code.build, variant, toolchain)):
            lacking = reason
        elif not record.operations:
            lacking = f"it offers none of the study's operations ({', '.join(record.lacks)})"
        else:
            source = sources.identify(
                code.source or part.manifest.source, part.path, is_project=bool(code.build)
            )
            tools = tool_packages(code.build, toolchain) if code.build else {}
            recipe = make_recipe(part, variant, code, source, pairing.key, tools)
            parts = _parts(recipe, sources.found[source], toolchain)
            # Without their number and seed, which need no new compilation.
            parts |= {"layouts": "balanced"} if layouts > 1 else {}
        names = {"scheme": scheme.name, "variant": name, "compiler": toolchain.name}
        entry = BuildEntry(
            key=fingerprint(names, parts),
            implementation=code.name if code else "",
            symmetric=code.symmetric if code else "",
            # Not in the key, so that an edit to the adapter is judged by the machine code.
            parts=parts | {"harness": build_method()} if recipe else parts,
            lacking=lacking,
            source=describe_source(sources.found[recipe.source]) if recipe else "",
            is_library=bool(code and code.api.version and code.api.code_path),
            seed_only=bool(code and code.seed_only),
            this_work=part.this_work,
            **names,
        )
        yield entry, recipe


def _parts(recipe: Recipe, source: SourcePlan, toolchain: ToolchainPlan) -> dict[str, str]:
    """What the study makes a build depend on, hashed by aspect, so that a change can be named."""
    flags = {"flags", "clang_flags", "defines"}
    # Left out where they are not used, so that stored runs keep their keys.
    optional = ("same_as", "known_rejection", "checksum_small", "project", "makes_record")
    unused = {name for name in optional if not getattr(recipe, name)}
    return {
        "flags": fingerprint(recipe.model_dump(include=flags)),
        "source": source.digest[:16],
        "compiler": toolchain.recipe,
        "manifest": fingerprint(recipe.model_dump(exclude=flags | unused | _NOT_IN_THE_MANIFEST)),
    }
