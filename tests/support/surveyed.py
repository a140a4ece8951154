"""Simulated runs of many schemes, with their own sizes, flags and failures."""

import numpy as np
import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.cost import cost_statistic, with_cost, with_imported_costs
from pqcycles.analysis.rows import each_row
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.manifest import OPERATIONS
from pqcycles.model.protocols import PAIRED
from pqcycles.model.runfolder import records
from pqcycles.util.places import ROOT
from support.simulated import simulated_run

NAMES = ("Alder", "Birch-Prime-", "Cedar", "DogwoodKEM-SHAKE-", "Elm+")
MATHEMATICS = ("lattice", "code", "lattice", "isogeny", "hash", "classical")
STANDINGS = ("standard", "candidate", "withdrawn", "broken")


def summary_of(rows):
    """summary.csv from a few of its columns. Rows with an interval count as measured."""
    summary = table("summary", pd.DataFrame(rows))
    imported = each_row(with_imported_costs(summary))
    return pd.DataFrame(
        with_cost(row, cost_statistic(PAIRED, varies=row["varies"] is True))
        if row["ci_low"] > 0
        else row
        for row in imported
    )


def flat(cycles, kind="kem"):
    """The truth of a scheme whose three operations cost the same: `cycles` is by variant."""
    return dict.fromkeys(OPERATIONS[kind], cycles)


def surveyed_run(path, truth, *, wire=None, failed=(), jobs=1, **options):
    """`wire` is {scheme: (public key, ciphertext or signature)}; `failed` lists (scheme, variant)."""
    folder = simulated_run(path, truth, jobs=jobs, **options)
    run = folder.record()
    variants = Catalogue(ROOT).variants
    for entry, build in zip(run.builds, folder.build_records(run).values(), strict=True):
        variant = variants[entry.variant]
        update = {"flags": [*variant.flags, f"-D{variant.implementation}"]}
        if (entry.scheme, entry.variant) in failed:
            update |= {"status": "build-failed", "reason": "poly.c:7: error: planted $x$ #y"}
        build.model_copy(update=update).save(folder.build_file(entry))
    for job in folder.jobs():
        key, sealed = (wire or {}).get(job.scheme, (800, 768))
        sizes = records.Sizes(
            public_key_bytes=key, secret_key_bytes=2 * key, sealed_bytes=sealed, secret_bytes=32
        )
        peak = records.Peak(stack_bytes=8 * sealed, heap_bytes=key % 3 * 208)
        footprint = records.Footprint(
            code_bytes=20_000 + sealed, static_bytes=0, peaks=dict.fromkeys(job.operations, peak)
        )
        gates = [
            gate.model_copy(
                update={"status": "build-failed", "sizes": None}
                if (job.scheme, gate.variant) in failed
                else {"sizes": sizes, "footprint": footprint}
            )
            for gate in job.builds
        ]
        job.model_copy(update={"builds": gates}).save(folder.raw / job.name / "job.json")
    return folder


def large_run(
    path, families=20, kinds=("kem",), variants=("refo2", "ref", "avx2"), levels=(1, 3, 5)
):
    generator = np.random.default_rng(5)
    truth, schemes, wire = {}, {}, {}
    for number in range(families):
        kind = kinds[number % len(kinds)]
        family = NAMES[number % 5] + chr(ord("A") + number // 5)
        costs = 10 ** generator.uniform(4.7, 8, 1) * generator.uniform(0.4, 3, 3)
        sizes = 10 ** generator.uniform(2.3, 4.4) * 10 ** generator.uniform(-0.7, 0.7, 2)
        gains = {
            "refo2": generator.choice([0.93, 1, 1.1, 1.8]),
            "avx2": generator.uniform(0.1, 0.6),
        }
        for level in levels:
            name = f"{family}-{96 + 32 * level}"
            own = [v for v in variants if v != "avx2" or number % 3]
            truth[name] = {
                operation: {v: cost * level**0.8 * gains.get(v, 1) for v in own}
                for operation, cost in zip(OPERATIONS[kind], costs, strict=True)
            }
            schemes[name] = {
                "family": family,
                "kind": kind,
                "level": level,
                "mathematics": MATHEMATICS[number % 6],
                "standing": STANDINGS[number % 4],
            }
            wire[name] = tuple(int(size * level**0.5) for size in sizes)
    failed = [(list(truth)[1], "ref")]
    return surveyed_run(path, truth, schemes=schemes, wire=wire, failed=failed)
