"""Looks for static data of a scheme's that changes during a call."""

from pqcycles.features.threads.measure.workers import exchange_seconds
from pqcycles.model.runfolder.records import Method
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Harness
from pqcycles.runner.sections import symbols_at

_WATCHED_SECONDS = 0.03
_MOST_ROUNDS = 20_000


def changing_symbols(harness: Harness, candidate: Candidate, method: Method) -> list[str]:
    seconds = exchange_seconds(candidate)
    rounds = max(2, min(_MOST_ROUNDS, int(_WATCHED_SECONDS / seconds)))
    request = {
        "task": "statics",
        "seed": method.seed,
        "message_bytes": method.message_bytes,
        "rounds": rounds,
    }
    answer = harness.ask_about(candidate.file, request, 60 + 20 * rounds * seconds)
    changed = [(int(at), int(size)) for at, size in map(str.split, answer.all("changed"))]
    return symbols_at(harness.work / candidate.file, changed)
