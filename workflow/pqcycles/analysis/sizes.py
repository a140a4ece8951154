"""The sizes of each sound build: keys, ciphertext or signature, code, stack and heap."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.comparison import Row
from pqcycles.model.runfolder.records import (
    Footprint,
    GateRecord,
    JobRecord,
    RunRecord,
    SchemeRecord,
    Sizes,
)


def size_tables(
    run: RunRecord, machines: Mapping[str, Sequence[JobRecord]], compilers: Mapping[str, str]
) -> dict[str, pd.DataFrame]:
    """`sizes` has a row for each build, and `memory` one for each of its operations."""
    schemes = {scheme.name: scheme for scheme in run.schemes}
    gates = _sound_gates(run, machines)
    sizes, memory = [], []
    for entry in run.builds:
        if not (own := gates.get(entry.key)) or not own[0].sizes:
            continue
        build = {"scheme": entry.scheme, "variant": entry.variant}
        build["compiler"] = compilers[entry.compiler]
        footprints = [gate.footprint for gate in own if gate.footprint] or [Footprint()]
        peaks = _peaks(footprints)
        memory += [build | {"operation": name} | peak for name, peak in peaks.items()]
        footprint = next((f for f in footprints if f.peaks), footprints[0])
        sizes.append(
            build
            | _wire(schemes[entry.scheme], own[0].sizes, footprint, run.method.message_bytes)
            | _room(footprint, list(peaks.values()))
        )
    return {"sizes": table("sizes", sizes), "memory": table("memory", memory)}


def _sound_gates(
    run: RunRecord, machines: Mapping[str, Sequence[JobRecord]]
) -> dict[str, list[GateRecord]]:
    """By key, from the machines on which no job found fault with the build."""
    gates: dict[str, list[GateRecord]] = {}
    for jobs in machines.values():
        here = [gate for job in jobs for gate in job.builds]
        faulty = {gate.key for gate in here if gate.status != "ok"}
        for gate in here:
            if gate.key not in faulty:
                gates.setdefault(gate.key, []).append(gate)
    return gates


def _peaks(footprints: Sequence[Footprint]) -> dict[str, Row]:
    """By operation, the most that any job saw."""
    peaks: dict[str, Row] = {}
    for footprint in footprints:
        for operation, peak in footprint.peaks.items():
            before = peaks.get(operation, {})
            peaks[operation] = {name: max(used, before.get(name, 0)) for name, used in peak}
    return peaks


def _wire(scheme: SchemeRecord, sizes: Sizes, footprint: Footprint, message_bytes: int) -> Row:
    sealed = sizes.sealed_bytes
    if scheme.kind == "encryption":  # which declares only the most that it adds to a message
        sealed = footprint.longest_sealed_bytes or sealed + message_bytes
    return dict(sizes) | {
        "kind": scheme.kind,
        "signature_bytes" if scheme.kind == "signature" else "ciphertext_bytes": sealed,
        "wire_bytes": sizes.public_key_bytes + sealed,
    }


def _room(footprint: Footprint, peaks: Sequence[Row]) -> Row:
    most = {
        name: max((peak[name] for peak in peaks), default=None)
        for name in ("stack_bytes", "heap_bytes")
    }
    libraries = [name for name in footprint.libraries if name != "m"]  # every build links libm
    # A few lines that call a library would pass for a very small scheme.
    unknown = dict.fromkeys(("code_bytes", "static_bytes") if libraries else ())
    return dict(footprint) | most | unknown | {"libraries": " ".join(libraries)}
