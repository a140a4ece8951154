"""One measuring job: gates a scheme, makes a pass over it, and stores that at once."""

import os
import platform
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pqcycles.build.compile import Built
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features import registry
from pqcycles.model.manifest import LOADED
from pqcycles.model.node import this_node
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import Calibration, GateRecord, JobRecord
from pqcycles.model.runfolder.selection import compiled_entries
from pqcycles.pipeline.gating import gate_scheme
from pqcycles.planning.pending import HERE, Job, recorded_target
from pqcycles.runner.footprint import measure_footprint
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Harness
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.runner.passes import PassContext, PassResult
from pqcycles.runner.timing import Timing
from pqcycles.util.files import fingerprint, sha256_bytes, slug
from pqcycles.util.progress import Reporter


@dataclass(frozen=True)
class Bench:
    """A harness that is pinned and calibrated, and the job that it serves."""

    plan: Plan
    folder: RunFolder
    job: Job
    toolchain: Toolchain
    program: Path
    harness: Harness
    machine: Machine
    calibration: Calibration
    built: Callable[[str], Built]  # by key
    reporter: Reporter
    timing: Timing
    parts: Counter[str]  # of each scheme's timing in this job, stored so far

    def gate(
        self, scheme: str, pass_name: str, operations: list[str]
    ) -> tuple[PassContext, list[Candidate]]:
        """What the pass works on, and every build of the scheme with the gate's outcome."""
        plan = self.plan
        candidates = [
            Candidate(entry, plan.recipes[entry.key], self.built(entry.key))
            for entry in compiled_entries(plan.run)[scheme]
        ]
        with self.reporter.spending("gating"):
            gate_scheme(plan, self.toolchain, self.harness, self.machine, candidates)
            _require_operations(candidates, operations)

        context = PassContext(
            plan=plan,
            scheme=scheme,
            job_number=self.job.number,
            toolchain=self.toolchain,
            program=self.program,
            harness=self.harness,
            machine=self.machine,
            calibration=self.calibration,
            candidates=[candidate for candidate in candidates if not candidate.emulated],
            operations=operations,
            settings=plan.run.passes[pass_name].settings if pass_name else {},
            emulated=[c for c in candidates if c.emulated and c.status == "ok"],
        )
        return context, candidates

    def measure(
        self, context: PassContext, candidates: list[Candidate], pass_name: str
    ) -> JobRecord:
        """Makes the pass, or one turn of the timing, and stores it."""
        plan, scheme, operations = self.plan, context.scheme, context.operations
        started, load, began = datetime.now(UTC), self.machine.load(), time.monotonic()
        with self.reporter.spending("measuring"):
            if not pass_name:
                result = self.timing.take_turn(context, self.parts[scheme])
                self.parts[scheme] += 1
            elif context.passed or (plan.run.passes[pass_name].emulates and context.emulated):
                result = registry.passes()[pass_name](context)
            else:
                result = PassResult(ended_by="nothing to time")
        seconds = time.monotonic() - began
        cpus, part = result.cpus or [self.harness.cpu], 1 if pass_name else self.parts[scheme]

        builds = [c.record() if pass_name else self._build_record(c) for c in candidates]
        target = recorded_target(plan, self.job.target)
        identity = fingerprint(
            [(build.key, build.sha256) for build in builds],
            plan.run.method.model_dump(),
            operations,
            target,
            self.job.number,
            pass_name,
            context.settings,
        )
        label = ".".join(filter(None, (scheme, pass_name, this_node(), str(self.job.number))))
        stem = f"{slug(label)[:60]}.{identity}"
        record = JobRecord(
            name=f"{stem}.{part}" if part > 1 else stem,
            scheme=scheme,
            operations=operations,
            method=plan.run.method,
            target=target,
            number=self.job.number,
            part=part,
            owed=result.owed,
            started=started.isoformat(timespec="milliseconds"),
            seconds=round(seconds, 3),
            ended_by=result.ended_by,
            precision=plan.run.study.precision,
            budget=plan.run.study.budget,
            timeout=plan.run.study.timeout,
            builds=builds,
            machine_code={c.entry.key: c.built.record.machine_code for c in candidates},
            control=result.control,
            affinity=result.affinity or [self.harness.cpu],
            files={name: sha256_bytes(data) for name, data in result.files.items()},
            pass_name=pass_name,
            settings=context.settings,
            found=result.found,
            cpus=result.affinity or sorted(cpus),
            watches=result.watches,
            probe_check=result.probe_check,
            load=load,
            **self._circumstances(cpus[0]),
        )
        for candidate, build in zip(candidates, builds, strict=True) if not pass_name else ():
            beside = self.folder.build_file(candidate.entry)
            build.save(beside.with_suffix(f".gate.{slug(record.node)}.json"))
        self.folder.store_job(record, result.files)
        return record

    def _build_record(self, candidate: Candidate) -> GateRecord:
        if candidate.status != "ok" or candidate.emulated:
            return candidate.record()
        processor = self.machine.model(self.harness.cpu)
        with self.reporter.spending("gating"):
            footprint = measure_footprint(self.harness, candidate, self.plan.run.method, processor)
        return candidate.record().model_copy(update={"footprint": footprint})

    def _circumstances(self, cpu: int) -> dict[str, Any]:
        machine, calibration, compiler = self.machine, self.calibration, self.toolchain.record
        image = f"{compiler.name} sha256:{compiler.image_sha256}"
        return {
            "node": this_node(),
            "slurm_job_id": os.environ.get("SLURM_JOB_ID"),
            "exclusive": None if self.job.target == HERE else self.plan.submission.exclusive,
            "granted": granted_cpus(),
            "cpu": cpu,
            "siblings": machine.siblings(cpu),
            "cpu_model": machine.model(cpu),
            "container": image if self.toolchain.container else None,
            "clock": calibration.counter or calibration.clock,
            "calibration": calibration,
            "governor": machine.governor(cpu),
            "turbo": machine.turbo(),
            "smt": machine.smt(),
            "virtual": machine.virtual(),
            "kernel": platform.release(),
            "microcode": machine.cpuinfo(cpu).get("microcode"),
        }


def _require_operations(candidates: list[Candidate], operations: list[str]) -> None:
    for candidate in (candidate for candidate in candidates if candidate.status == "ok"):
        absent = [name for name in operations if name not in candidate.gate_result.costs]
        promised = [name for name in absent if name not in (*candidate.recipe.lacks, *LOADED)]
        if promised and candidate.recipe.inner_code is not None:
            candidate.refuse("build-failed", f"its file of inner operations has no {promised[0]}")
        elif absent == operations:
            reason = f"it offers none of the study's operations ({', '.join(absent)})"
            candidate.refuse("unsupported", reason)
