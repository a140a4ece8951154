"""Run folders of simulated samples whose truth is known. They are never shown as measurements."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder import records
from pqcycles.model.runfolder.folder import SAMPLES, RunFolder
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.harness import SAMPLE
from pqcycles.runner.recording import ArmLabel, Recording
from pqcycles.util.files import fingerprint

COMPILER = "gcc-13.3.0"
OVERHEAD = 60
QUIET_RATIO = 0.8
CALIBRATION = records.Calibration(
    clock="tsc",
    counter=None,
    unit="cycles",
    why="",
    ticks_per_second=2.5e9,
    step=1,
    probe_loops=100,
    probe_cycles=6000,
)
METHOD = records.Method(
    protocol="paired", seed=1, clock="auto", message_bytes=59, counts={}, harness="simulated"
)


@dataclass
class Noise:
    sample: float = 0.004
    input: float = 0  # the same in every arm, as under rejection sampling
    layout: float = 0  # the same in every arm, and for all inputs of a process
    process: float = 0.003
    disturbed: float = 0.1  # the share of samples that a neighbour slows by a third
    cpu_taken: float = 0
    neighbour_busy: float = 0
    known_quiet: float = 0
    step: float = 1  # what costs are multiplied by in the later half of the processes
    slow_inputs: float = 0  # the share of inputs that take three times as long
    tails: dict | None = None  # or so many times, by scheme, operation and variant; else no longer
    layouts: int = 0  # that the processes take in turn
    placement: float = 0  # of each arm in each layout
    control: float = 1  # what the control's cost is multiplied by


def recording(scheme, costs, generator, processes=12, samples=25, noise=None):
    """`costs` is {operation: {variant: cycles}}. The clock ticks at 0.7 to 0.8 a cycle."""
    noise = noise or Noise()
    arms = []
    for operation, by_variant in costs.items():
        last = list(by_variant)[-1]
        arms += [(variant, "", operation, cost) for variant, cost in by_variant.items()]
        arms.append(("control", last, operation, by_variant[last] * noise.control))
    labels = [ArmLabel(v, COMPILER, of, op, max(1, int(12000 / c))) for v, of, op, c in arms]
    cycles = np.array([arm[3] * label.batch for arm, label in zip(arms, labels, strict=True)])
    tails = np.full(len(arms), 3)
    if noise.tails is not None:
        tails = np.array([noise.tails.get((scheme, op, of or v), 1) for v, of, op, _ in arms])
    result = Recording(scheme)
    placed = np.random.default_rng(0).normal(0, noise.placement, (noise.layouts, len(arms)))
    for process in range(processes):
        rows = np.zeros(len(arms) * samples, dtype=SAMPLE)
        count = len(rows)
        rows["arm"] = generator.permutation(np.repeat(np.arange(len(arms)), samples))
        rows["input"][np.argsort(rows["arm"], kind="stable")] = np.arange(count) % samples
        rows["start_ns"] = (process + np.arange(count) / count) * 1e8
        tick = generator.uniform(0.7, 0.8, count)
        shared = generator.random(count) < noise.disturbed
        bias = np.exp(generator.normal(0, noise.process, len(arms)))[rows["arm"]]
        spread = np.exp(generator.normal(0, noise.sample, count)) * np.where(shared, 4 / 3, 1)
        if noise.input:
            spread *= np.exp(generator.normal(0, noise.input, samples))[rows["input"]]
        if noise.slow_inputs:
            slow = (generator.random(samples) < noise.slow_inputs)[rows["input"]]
            spread *= np.where(slow, tails[rows["arm"]], 1)
        spread *= noise.step if process >= processes / 2 else 1
        if noise.layout:
            spread *= np.exp(generator.normal(0, noise.layout))
        layout = process % noise.layouts if noise.layouts else None
        if noise.layouts:
            spread *= np.exp(placed[layout])[rows["arm"]]
        rows["ticks"] = np.round(cycles[rows["arm"]] * bias * spread * tick + OVERHEAD)
        for when in ("before", "after"):
            ratio = QUIET_RATIO * np.where(shared, generator.uniform(1.1, 1.9, count), 1)
            jitter = generator.normal(1, 0.001, (2, count))
            rows[f"latency_{when}"] = np.round(6000 * tick * jitter[0] + OVERHEAD)
            rows[f"throughput_{when}"] = np.round(6000 * tick * ratio * jitter[1] + OVERHEAD)
        result.add(labels, rows, 1, OVERHEAD, 0, layout)
    result.close_load_window({1: (noise.cpu_taken, noise.neighbour_busy)})
    result.known_quiet = noise.known_quiet
    return result


def simulated_run(
    path, truth, *, jobs=2, nodes=("n1",), noise=None, schemes=None, builds=None, **job_fields
):
    """`truth` is {scheme: {operation: {variant: cycles}}}; `schemes` overrides fields of each
    scheme's record, `builds` those of each variant's entries and gate records, and `job_fields`
    those of every job."""
    folder = RunFolder(Path(path))
    run = _run_record(truth, jobs, schemes or {}, builds or {})
    run.save(folder.record_file)
    compiler = records.CompilerRecord(
        name=COMPILER, origin="image", version="gcc 13.3.0", target="x86_64", recipe="simulated"
    )
    for entry in run.builds:
        records.BuildRecord(
            key=entry.key,
            status="ok",
            compiler=compiler,
            flags=["-O3"],
            link_flags=[],
            sha256=entry.key,
        ).save(folder.build_file(entry))
    for node in nodes:
        for number in range(1, jobs + 1):
            for scheme, costs in truth.items():
                add_job(
                    folder, scheme, costs, node, number, noise=noise, gates=builds, **job_fields
                )
    return folder


def add_job(
    folder, scheme, costs, node, number, *, noise=None, processes=12, gates=None, **job_fields
):
    name, gates = f"{scheme}.{node}.{number}", gates or {}
    generator = np.random.default_rng(int(fingerprint(name), 16))
    content = encode_samples(recording(scheme, costs, generator, processes, noise=noise).frame())
    sizes = records.Sizes(
        public_key_bytes=800, secret_key_bytes=1632, sealed_bytes=768, secret_bytes=32
    )
    builds = [
        records.GateRecord.model_validate(
            dict(entry)
            | {"sha256": entry.key, "status": "ok", "sizes": sizes}
            | (gates or {}).get(entry.variant, {})
        )
        for entry in folder.record().builds
        if entry.scheme == scheme
    ]
    unknown = ("slurm_job_id", "exclusive", "governor", "turbo", "smt", "virtual", "microcode")
    fields = dict.fromkeys((*unknown, "load", "container")) | {
        "name": name,
        "scheme": scheme,
        "operations": list(costs),
        "method": METHOD,
        "target": node,
        "number": number,
        "started": f"2026-01-01T00:{number:02}:00.000+00:00",
        "seconds": processes / 10,
        "ended_by": "precision",
        "precision": 0.005,
        "budget": 30,
        "builds": builds,
        "control": builds[-1].key,
        "node": node,
        "granted": [0, 1],
        "cpu": 1,
        "affinity": [1],
        "siblings": [],
        "cpu_model": "Simulated processor",
        "clock": "tsc",
        "calibration": CALIBRATION,
        "kernel": "none",
        "files": {SAMPLES: hashlib.sha256(content).hexdigest()},
    }
    folder.store_job(records.JobRecord(**fields | job_fields), {SAMPLES: content})


def with_method(analysis, **changes):
    method = analysis.run.method.model_copy(update=changes)
    return replace(analysis, run=analysis.run.model_copy(update={"method": method}))


def _run_record(truth, jobs, overrides, builds):
    def variants(costs):
        return list(dict.fromkeys(name for by_variant in costs.values() for name in by_variant))

    def scheme_record(name, costs):
        kind = "signature" if {"sign", "verify"} & set(costs) else "kem"
        texts = ("security", "specification", "mathematics", "standing", "licence")
        fields = {"name": name, "family": name, "kind": kind, "level": 1, "note": "", "lacks": []}
        fields |= dict.fromkeys(texts, "unknown") | {"operations": list(costs)}
        return records.SchemeRecord(**fields | overrides.get(name, {}))

    shipped = Catalogue(Path(__file__).parent).variants
    custom = shipped["refo0"].model_copy(update={"label": None, "description": "simulated"})
    names = list(dict.fromkeys(name for costs in truth.values() for name in variants(costs)))
    return records.RunRecord(
        pqcycles="0",
        study=records.StudyRecord(
            name="simulated",
            schemes=list(truth),
            variants=names,
            operations=list(dict.fromkeys(name for costs in truth.values() for name in costs)),
            compilers=[COMPILER],
            protocol="paired",
            jobs=jobs,
            precision=0.005,
            budget=30,
            seed=1,
        ),
        method=METHOD,
        schemes=[scheme_record(name, costs) for name, costs in truth.items()],
        variants={
            name: records.VariantRecord.model_validate(dict(shipped.get(name, custom)))
            for name in names
        },
        sources=[],
        toolchains={COMPILER: "simulated"},
        builds=[
            records.BuildEntry(
                key=fingerprint(scheme, variant),
                scheme=scheme,
                variant=variant,
                compiler=COMPILER,
                symmetric="none",
                parts={},
                **{"implementation": "simulated"} | builds.get(variant, {}),
            )
            for scheme, costs in truth.items()
            for variant in variants(costs)
        ],
    )
