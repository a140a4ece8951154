"""The room that a build takes: its code, and the peak stack and heap of each operation."""

from functools import cache
from pathlib import Path

from pqcycles.model.runfolder.records import Footprint, Method, Peak
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Harness
from pqcycles.runner.sections import section_sizes
from pqcycles.util.cache import cached
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint

_MOST_ROUNDS = 8
_SECONDS_FOR_ROUNDS = 0.1
# The harness names a file after its hash, and a large one takes a while to read.
_section_sizes = cache(section_sizes)


def measure_footprint(
    harness: Harness, candidate: Candidate, method: Method, processor: str
) -> Footprint:
    """Never fails, as the job's samples are yet to be stored."""

    def measure(stage: Path) -> None:
        _memory(harness, candidate, method).save(stage / "footprint.json")

    key = fingerprint(
        candidate.built.record.sha256, method.harness, method.message_bytes, processor
    )
    try:
        footprint = Footprint.read(cached("footprints", key, measure) / "footprint.json")
    except (Failure, OSError, ValueError) as error:
        footprint = Footprint(problem=f"stack and heap were not measured: {error}")
    recipe = candidate.recipe
    sizes = _section_sizes(harness.work / candidate.file, has_inner=bool(recipe.inner_code))
    return footprint.model_copy(
        update={"libraries": recipe.libraries} | (sizes._asdict() if sizes else {})
    )


def _memory(harness: Harness, candidate: Candidate, method: Method) -> Footprint:
    if not candidate.gate_result.trips:  # a function, with no scheme around it
        return Footprint()
    rounds = max(1, min(_MOST_ROUNDS, int(_SECONDS_FOR_ROUNDS / candidate.call_seconds)))
    request = {"task": "footprint", "message_bytes": method.message_bytes, "rounds": rounds}
    answer = harness.ask_about(candidate.file, request, 10 + 20 * rounds * candidate.call_seconds)
    peaks: dict[str, Peak] = {}
    for operation, stack, heap in map(str.split, answer.all("peak")):
        so_far = peaks.get(operation, Peak(stack_bytes=0, heap_bytes=0))
        peaks[operation] = Peak(
            stack_bytes=max(so_far.stack_bytes, int(stack)),
            heap_bytes=max(so_far.heap_bytes, int(heap)),
        )
    return Footprint(peaks=peaks, longest_sealed_bytes=max(map(int, answer.all("sealed"))))
