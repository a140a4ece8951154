"""Builds the run.json of imported results."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pqcycles.importing.collect import Collected
from pqcycles.importing.entries import Entry
from pqcycles.model.catalogue import Scheme
from pqcycles.model.manifest import OPERATIONS
from pqcycles.model.names import UNKNOWN, UNNAMED, folded
from pqcycles.model.protocols import IMPORTED
from pqcycles.model.runfolder.records import (
    BuildEntry,
    ImportRecord,
    Method,
    RunRecord,
    SchemeRecord,
    StudyRecord,
    VariantRecord,
)
from pqcycles.util.errors import BadInput
from pqcycles.util.files import fingerprint
from pqcycles.util.grouping import grouped
from pqcycles.version import VERSION

MAX_SCHEMES = 1000  # each is ranked against every other
MAX_PAIRS = 50_000  # of variants, each of which is a row of speedups.csv


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


def _scheme(name: str, entries: Sequence[Entry], known: Scheme | None) -> SchemeRecord:
    """Copies from the catalogue only the facts that hold for every implementation."""
    operations = _unique(entry.operation for entry in entries)
    kinds = [entry.kind for entry in entries]
    kinds += [kind for kind, names in OPERATIONS.items() if set(names[1:]) & set(operations)]
    manifest = known.manifest if known else None
    return SchemeRecord(
        name=name,
        family=manifest.family if manifest else name,
        kind=next(filter(None, kinds), manifest.kind if manifest else ""),
        level=known.parameters.level if known else None,
        security=known.parameters.security or known.manifest.security if known else UNKNOWN,
        specification=UNKNOWN,
        mathematics=manifest.mathematics if manifest else UNKNOWN,
        standing=manifest.standing if manifest else UNKNOWN,
        licence=UNKNOWN,
        note="",
        operations=operations,
        lacks=[],
    )


def _builds(entries: Sequence[Entry]) -> list[BuildEntry]:
    builds: dict[tuple[str, str, str], str] = {}
    for entry in entries:
        for variant in filter(None, (entry.labels.get("baseline"), entry.variant)):
            key = (entry.scheme, variant, entry.compiler or UNKNOWN)
            builds.setdefault(key, entry.implementation if variant == entry.variant else variant)
    return [
        BuildEntry(
            key=fingerprint(scheme, variant, compiler),
            scheme=scheme,
            variant=variant,
            compiler=compiler,
            implementation=implementation,
            symmetric="",
            parts={},
        )
        for (scheme, variant, compiler), implementation in builds.items()
    ]


def _require_few_pairs(entries: Sequence[Entry]) -> None:
    if len({entry.scheme for entry in entries}) > MAX_SCHEMES:
        raise BadInput(
            f"the files hold more than the limit of {MAX_SCHEMES:,} schemes. Import fewer."
        )
    variants = Counter(
        (e.machine, e.scheme, e.operation, e.compiler) for e in entries if e.subject == "summary"
    )
    if sum(n * (n - 1) // 2 for n in variants.values()) > MAX_PAIRS:
        raise BadInput(
            f"the files' variants make more than the limit of {MAX_PAIRS:,} pairs. Import fewer."
        )


def describe(
    name: str,
    title: str | None,
    collected: Collected,
    imports: list[ImportRecord],
    catalogue: Mapping[str, Scheme],
) -> RunRecord:
    entries = collected.entries
    _require_few_pairs(entries)
    known = {folded(scheme): record for scheme, record in catalogue.items()}
    by_scheme = grouped(entries, lambda entry: entry.scheme)
    builds = _builds(entries)
    portable = {name for _, rows in collected.files for name in rows.baselines}
    variants = sorted(_unique(b.variant for b in builds), key=lambda name: name not in portable)
    study = StudyRecord(
        name=name,
        title=title,
        schemes=list(by_scheme),
        variants=variants or [UNNAMED],
        operations=_unique(entry.operation for entry in entries),
        compilers=_unique(build.compiler for build in builds) or [UNKNOWN],
        protocol=IMPORTED.name,
        jobs=0,
        precision=0,
        budget=0,
        seed=0,
    )
    return RunRecord(
        pqcycles=VERSION,
        study=study,
        method=Method(
            protocol=IMPORTED.name, seed=0, clock="", message_bytes=0, counts={}, harness=""
        ),
        schemes=[_scheme(s, own, known.get(folded(s))) for s, own in by_scheme.items()],
        variants={name: VariantRecord(description="", gain_over={}) for name in study.variants},
        sources=[],
        toolchains={},
        builds=builds,
        imports=imports,
    )


def described_again(stored: RunRecord, collected: Collected) -> RunRecord:
    """Takes the names from the current readers, and keeps the facts stored at import."""
    fresh = describe(stored.study.name, stored.study.title, collected, stored.imports, {})
    known = {scheme.name: scheme for scheme in stored.schemes}
    schemes = [known.get(scheme.name, scheme) for scheme in fresh.schemes]
    names = {"study": fresh.study, "variants": fresh.variants, "builds": fresh.builds}
    return stored.model_copy(update={**names, "schemes": schemes})
