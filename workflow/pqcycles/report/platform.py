"""What was measured, on what, and how it was built."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from pqcycles.model.runfolder.records import JobRecord
from pqcycles.report import imported
from pqcycles.report.document import Block, Bullets, Table
from pqcycles.report.frames import by, where
from pqcycles.report.table_builder import build_table, text
from pqcycles.report.view import View
from pqcycles.util.numbers import listed, plural

_UNITS = {"cycles": "core cycles", "ticks": "ticks of a fixed-rate counter", "ns": "nanoseconds"}
_ORIGINS = {"image": "in a pinned container image", "own image": "in a container image"}


def scope(view: View) -> str:
    if view.analysis.run.imports:
        return imported.scope(view.analysis)
    costs = view.costs
    if costs.empty:
        return f"No build of {listed(view.analysis.run.study.schemes)} could be timed."
    variants = [name for name in view.analysis.run.study.variants if name in set(costs["variant"])]
    return (
        f"We timed {plural(costs['operation'].nunique(), 'operation')} of {listed(costs['scheme'])}, "
        f"built as {listed(variants)}, on {view.where(costs)}."
    )


def _state(values: Sequence[bool | str | None]) -> str:
    words = {None: "unknown", True: "on", False: "off"}
    return " or ".join(dict.fromkeys(v if isinstance(v, str) else words[v] for v in values))


def _machine(name: str, jobs: Sequence[JobRecord]) -> str:
    first = jobs[0]
    kind = "virtual machine" if first.virtual else "machine"
    cpus = listed(str(cpu) for cpu in sorted({cpu for job in jobs for cpu in job.used_cpus}))
    submissions = {(job.target, job.number): job for job in jobs}.values()
    submitted = [job for job in submissions if job.slurm_job_id]
    alone = sum(bool(job.exclusive) for job in submitted)
    slurm = (
        f" SLURM ran {len(submitted)} of them, {alone} with exclusive use of the node."
        if submitted
        else ""
    )
    return (
        f"The {kind} \u2018{name}\u2019 has the processor {first.cpu_model} and kernel "
        f"{_state([job.kernel for job in jobs])}. Frequency governor: "
        f"{_state([job.governor for job in jobs])}; turbo: {_state([job.turbo for job in jobs])}; "
        f"SMT: {_state([job.smt for job in jobs])}. It ran {plural(len(submissions), 'job')} in "
        f"{sum(job.seconds for job in jobs):,.1f} s, with each process pinned to one CPU ({cpus}).{slurm} "
        f"The unit is {_UNITS[first.calibration.unit]}, from the clock \u2018{first.clock}\u2019."
    )


def _compilers(view: View) -> str:
    used = dict.fromkeys(record.compiler for record in view.analysis.builds.values())
    names = listed(
        f"{compiler.version} {_ORIGINS.get(compiler.origin, f'({compiler.origin})')}"
        for compiler in used
        if compiler.version
    )
    return f"We compiled with {names}." if names else ""


def _variants(view: View) -> Iterator[Table]:
    builds = view.analysis.tables["builds"].dropna(subset="flags")
    lines, partial = [], False
    for variant, own in by(builds, "variant"):
        users = defaultdict(list)
        for compiler, alike in by(own, "compiler"):
            flags = [shlex.split(line) for line in dict.fromkeys(alike["flags"])]
            shared = [flag for flag in flags[0] if all(flag in other for other in flags)]
            partial |= len(flags) > 1
            users[shlex.join(shared)].append(compiler)
        for line, compilers in users.items():
            name = f"{variant}, {listed(compilers, most=2)}" if len(users) > 1 else variant
            lines.append([name, view.analysis.run.variants[variant].description, line])
    caption = "The variants" + (
        ", with the flags that all schemes share. tables/builds.csv has the flags of each build."
        if partial
        else "."
    )
    rows = pd.DataFrame(lines, columns=["variant", "code", "flags"])
    yield build_table("variants", caption, rows, [*map(text, ("Variant", "Code", "Flags"))])


def _sources(view: View) -> str:
    passed = where(view.analysis.tables["builds"], status="ok")
    if passed.empty:
        return ""
    codes = listed(
        f"{name} (symmetric primitives: {symmetric})"
        for name, symmetric in zip(passed["implementation"], passed["symmetric"], strict=True)
    )
    return f"The code is {codes}."


def platform(view: View) -> list[Block]:
    if view.analysis.run.imports:
        return imported.origins(view.analysis)
    machines = [_machine(name, jobs) for name, jobs in view.analysis.machines.items()]
    return [
        Bullets(machines) if len(machines) > 1 else "".join(machines),
        f"{_sources(view)} {_compilers(view)}".strip(),
        *_variants(view),
    ]


def scheme_notes(view: View, schemes: Collection[str]) -> list[str]:
    """What the manifests say that a reader should know about the code."""
    families = defaultdict(list)
    for scheme in view.analysis.run.schemes:
        if scheme.note and scheme.name in schemes:
            families[scheme.note].append(scheme.family)
    return [f"{listed(names)}: {note}" for note, names in families.items()]
