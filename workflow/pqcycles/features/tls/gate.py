"""Gives a handshake's builds their certificates, and makes the libraries talk to each other."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from pqcycles.features.tls.cases import CASES, CERTIFICATES, GROUPS, RESUMED, Case
from pqcycles.features.tls.certificates import FILES, SERVER_NAME, make_chain
from pqcycles.features.tls.stored import SENT, Sent
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.gate.context import GateContext
from pqcycles.runner.harness import Answer, Line
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint

# Those of functions/tls/handshake.c and operations.c, which a build has passed by then.
_CHECKS = ["negotiated parameters", "exported keys", "bad certificates"]
INTEROPERATION = "interoperation"


@contextmanager
def gate_handshakes(context: GateContext) -> Iterator[None]:
    case = next((CASES.get(own.entry.scheme) for own in context.candidates), None)
    if case:
        _provide_files(case, context)
    yield
    if case:
        for candidate in _passed(context.candidates):
            _record_sizes(context, candidate)
        _require_interoperation(context, _passed(context.candidates))


def _passed(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [own for own in candidates if own.status == "ok"]


def _provide_files(case: Case, context: GateContext) -> None:
    """A job has one chain for each algorithm, so that its cases differ only in what they name."""
    signature, work = CERTIFICATES[case.certificate], context.harness.work
    chain, folder = work / signature.name, work / fingerprint(case)
    try:
        if not (chain / FILES[-1]).exists():
            make_chain(signature, context.toolchain, chain)
    except Failure as failure:
        for candidate in context.candidates:
            candidate.refuse("unsupported", str(failure))
        return
    shutil.copytree(chain, folder, dirs_exist_ok=True)
    choices = case.group, GROUPS[case.group], signature.name, signature.code, SERVER_NAME
    (folder / "choices").write_text(" ".join(map(str, (*choices, int(case.mode == RESUMED)))))
    for candidate in context.candidates:
        candidate.folder = folder.name


def _meet(context: GateContext, *client_and_server: Candidate) -> Answer:
    request: list[Line] = [("task", "meet"), ("clock", "monotonic")]
    request += [("build", own.file, 0, 0) for own in client_and_server]
    return context.harness.ask(request, context.timeout)


def _record_sizes(context: GateContext, candidate: Candidate) -> None:
    answer = _meet(context, candidate)
    if answer.fault:
        candidate.refuse(answer.fault.status, answer.fault.reason, answer.printed)
        return
    candidate.checks = list(_CHECKS)
    candidate.found[SENT] = {
        side: Sent(sends_bytes=int(sent), first_flight_bytes=int(first)).model_dump()
        for side, sent, first in map(str.split, answer.all("sent"))
    }


def _require_interoperation(context: GateContext, passed: list[Candidate]) -> None:
    """A failure has two suspects, so a build is refused if one of its sides works with no other."""

    @cache
    def fault(client: int, server: int) -> str:
        answer = _meet(context, passed[client], passed[server])
        return answer.fault.reason if answer.fault else ""

    for own, candidate in enumerate(passed):
        # In a ring, one handshake serves the client of one build and the server of the next.
        ring = [(own + step) % len(passed) for step in range(1, len(passed))]
        others = [
            n for n in ring if passed[n].entry.implementation != candidate.entry.implementation
        ]
        if not others:
            continue
        pairs = {"client": [(own, n) for n in others], "server": [(n, own) for n in others[::-1]]}
        for side, tried in pairs.items():
            if all(fault(*pair) for pair in tried):
                reason = f"its {side} completes no handshake with another library"
                candidate.refuse("wrong", f"{reason}: {fault(*tried[0])}")
        candidate.checks.append(INTEROPERATION)


GATE = gate_handshakes
