"""The pass itself. What cannot be counted is stored as a problem, and never fails the job."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import pandas as pd
from pydantic import JsonValue

from pqcycles.analysis.rows import Row
from pqcycles.build.binary import read_code
from pqcycles.build.emulation import prepare_emulation
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features.instructions.measure.counter import Counter, open_counter
from pqcycles.features.instructions.measure.inputs import count_enough
from pqcycles.features.instructions.measure.remarks import ask_compiler
from pqcycles.features.instructions.measure.rows import Profile, place_loop
from pqcycles.features.instructions.measure.vector import ARCHITECTURES
from pqcycles.features.instructions.stored import FILES, Counted
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.passes import PassContext, PassResult
from pqcycles.util.errors import Failure

_SLOWDOWN = 200  # the most that counting is expected to slow a call by
_LEAST_SECONDS = 300


def count_instructions(context: PassContext) -> PassResult:
    counting = _Counting(context)
    found: dict[str, JsonValue] = {
        candidate.entry.key: counting.count(candidate).model_dump()
        for candidate in (*context.passed, *context.emulated)
    }
    frames = {
        name: pd.DataFrame(counting.rows[name], columns=["build", "operation", *columns.split()])
        for name, columns in FILES.items()
    }
    return PassResult(
        {f"{name}.parquet": encode_samples(rows) for name, rows in frames.items()}, found
    )


class _Counting:
    def __init__(self, context: PassContext) -> None:
        self.context = context
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self._counters: dict[str, Counter | Failure] = {}
        self._toolchains = {context.plan.harness_toolchain: context.toolchain}

    def count(self, candidate: Candidate) -> Counted:
        counted = partial(Counted, architecture=candidate.architecture, emulated=candidate.emulated)
        dispatching = [candidate.entry.variant] if candidate.gate_result.code_path else []
        if libraries := candidate.recipe.libraries + dispatching:
            problem = f"the library {libraries[0]} may choose other code under an emulator"
            return counted(problem=problem)
        try:
            counter = self._counter(candidate)
        except Failure as failure:
            return counted(problem=str(failure), lacks_counter=True)
        bits = counter.emulation.vector_bits if _scales(candidate) else None
        name = f"{counter.emulation.version}, -cpu {counter.emulation.cpu}"
        try:
            profiles = self._profiles(candidate, counter)
        except Failure as failure:
            return counted(counter=name, vector_bits=bits, problem=str(failure))
        for operation, profile in profiles.items():
            self._add("inputs", candidate, operation, profile.inputs())
            self._add("functions", candidate, operation, profile.functions())
            self._add("calls", candidate, operation, profile.calls())
        problem = self._add_loops(candidate, profiles)
        return counted(counter=name, vector_bits=bits, remarks_problem=problem)

    def _counter(self, candidate: Candidate) -> Counter:
        """A native build is counted with the harness and C library that it was timed with."""
        emulation, native = candidate.built.emulation, self.context.toolchain
        key = str(emulation.folder) if emulation else ""
        if key not in self._counters:
            try:
                if candidate.architecture not in ARCHITECTURES:
                    raise Failure(f"{candidate.architecture} instructions cannot be counted")
                self._counters[key] = open_counter(emulation or prepare_emulation(native), native)
            except Failure as failure:
                self._counters[key] = failure
        if isinstance(counter := self._counters[key], Failure):
            raise counter
        return counter

    def _toolchain(self, key: str) -> Toolchain:
        if key not in self._toolchains:
            self._toolchains[key] = provide_toolchain(self.context.plan.toolchains[key])
        return self._toolchains[key]

    def _profiles(self, candidate: Candidate, counter: Counter) -> dict[str, Profile]:
        binary, costs = candidate.built.binary, candidate.gate_result.costs
        assert binary
        code = read_code(binary)
        seconds = _LEAST_SECONDS + _SLOWDOWN * 2 * candidate.call_seconds
        count = partial(counter.count, binary, code.starts, self.context.method, seconds)
        traces = count_enough(count, [name for name in self.context.operations if name in costs])
        return {name: Profile(one, code, candidate.architecture) for name, one in traces.items()}

    def _add_loops(self, candidate: Candidate, profiles: Mapping[str, Profile]) -> str:
        """Says why they have no remarks, if so."""
        hot = [(name, *found) for name, one in profiles.items() for found in one.hot_loops()]
        if not hot:
            return ""
        code = next(iter(profiles.values())).code
        controls = {offset for _, loop, _ in hot for offset in loop.controls}
        try:
            toolchain = self._toolchain(candidate.recipe.toolchain)
            (places, remarks), problem = ask_compiler(candidate, toolchain, code, controls), ""
        except Failure as failure:
            places, remarks, problem = {}, {}, str(failure)
        for operation, loop, row in hot:
            lines = [places[offset] for offset in loop.controls if offset in places]
            said = place_loop(lines, remarks, vector=row["vector"] > 0)
            self._add("loops", candidate, operation, [row | said])
        return problem

    def _add(self, file: str, candidate: Candidate, operation: str, rows: list[Row]) -> None:
        self.rows[file] += [
            row | {"build": candidate.entry.key, "operation": operation} for row in rows
        ]


def _scales(candidate: Candidate) -> bool:
    """Whether its counts depend on the length of the processor's vectors."""
    return not {"sve", "sve2", "v"}.isdisjoint(candidate.recipe.requires)
