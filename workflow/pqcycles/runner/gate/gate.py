"""Runs the gate on the processor that will do the timing, or else under emulation."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pqcycles.build.emulation import Emulation
from pqcycles.model.names import folded
from pqcycles.model.outside_answers import CHECKSUM
from pqcycles.model.runfolder.records import Method, Sizes
from pqcycles.runner.emulation import start_emulated
from pqcycles.runner.gate.agreement import require_agreement
from pqcycles.runner.gate.answers import (
    WrongAnswer,
    check_answers,
    check_checksum,
    checksum_seconds,
)
from pqcycles.runner.gate.candidate import Candidate, Cost, Findings
from pqcycles.runner.gate.optional_checks import find_optional_checks
from pqcycles.runner.gate.rejection import is_tampered_with, require_known_rejection
from pqcycles.runner.gate.vector_code import unused_vector_code
from pqcycles.runner.harness import Answer, BuildFailed, Harness
from pqcycles.runner.machine import Machine
from pqcycles.util.cache import cached
from pqcycles.util.files import fingerprint, sha256_bytes

_MOST_TRIPS = 200
_TRIP_MILLISECONDS = 1000


def gate_builds(
    harness: Harness,
    machine: Machine,
    candidates: Sequence[Candidate],
    method: Method,
    timeout: float,
) -> None:
    """Leaves each candidate with findings, or with the status and reason of its refusal."""
    native = {folded(feature) for feature in machine.features(harness.cpu)}
    processor = fingerprint(machine.model(harness.cpu), sorted(native))
    for candidate in (own for own in candidates if own.status == "ok"):
        built, emulation = candidate.built, candidate.built.emulation
        features = set(map(folded, emulation.features)) if emulation else native
        if built.record.status == "unsupported" or not built.binary:
            candidate.refuse(built.record.status, built.record.reason)
        elif missing := [name for name in candidate.recipe.requires if name not in features]:
            candidate.refuse("unsupported", f"the processor lacks {', '.join(missing)}")
        else:
            sha256 = str(built.record.sha256)
            candidate.file = harness.add_binary(built.binary, sha256, candidate.folder)
            if emulation:
                _gate_emulated(harness, emulation, candidate, method, timeout)
            else:
                _gate_once(harness, candidate, method, timeout, processor, native)
    require_agreement(candidates)


def _gate_emulated(
    native: Harness, emulation: Emulation, candidate: Candidate, method: Method, timeout: float
) -> None:
    processor = fingerprint(emulation.version, emulation.cpu)
    with start_emulated(native, emulation) as harness:
        harness.add_binary(native.work / candidate.file, str(candidate.built.record.sha256))
        _gate_once(harness, candidate, method, timeout, processor, set())
    if candidate.status == "ok":
        candidate.reason = f"{candidate.architecture} code, checked under emulation and not timed"


def _gate_once(
    harness: Harness,
    candidate: Candidate,
    method: Method,
    timeout: float,
    processor: str,
    features: set[str],
) -> None:
    """A pass is remembered for this binary on this kind of processor; a refusal is not."""
    checks = candidate.recipe.optional_checks

    def examine(stage: Path) -> None:
        findings = _examine(harness, candidate, method, timeout)
        if checks and not candidate.emulated:
            ask = partial(harness.ask_about, candidate.file, seconds=timeout)
            found = find_optional_checks(checks, findings, ask)
            findings = findings.model_copy(update={"optional_checks": found})
        unused = unused_vector_code(harness, candidate, features, method.message_bytes, timeout)
        findings = findings.model_copy(update={"unused_vector_code": unused})
        findings.save(stage / "findings.json")

    what = (
        candidate.built.record.sha256,
        candidate.entry.parts,
        candidate.folder,
        method.harness,
        method.message_bytes,
        checks and checks.model_dump(),
        is_tampered_with(candidate.recipe),
    )

    def remembered(*code: object) -> Findings:
        key = fingerprint(what, processor, *code)
        return Findings.read(cached("gates", key, examine) / "findings.json")

    try:
        findings = remembered()
        if findings.version or findings.code_path:
            # A switch in the environment, or another shared library, changes the code that runs.
            code = _code(harness.ask_about(candidate.file, {"task": "describe"}, timeout))
            if code != (findings.version, findings.code_path):
                findings = remembered(code)
    except BuildFailed as failure:
        candidate.refuse(failure.status, failure.reason, failure.printed)
        return
    candidate.findings, candidate.checks = findings, list(findings.checks)
    candidate.log = findings.printed
    if findings.printed:
        candidate.reason = "it prints, and its times include that"
    require_known_rejection(candidate)


def _examine(harness: Harness, candidate: Candidate, method: Method, timeout: float) -> Findings:
    recipe = candidate.recipe
    has_answers = bool(recipe.known_answer or recipe.known_answer_file)
    makes_record = has_answers or recipe.makes_record
    request = {
        "task": "gate",
        "message_bytes": method.message_bytes,
        "gate_trips": _MOST_TRIPS,
        "gate_ms": min(_TRIP_MILLISECONDS, round(timeout * 250)),
        "gate_tampers": int(is_tampered_with(recipe)),
        "gate_notices": int(recipe.tamper_proof),
        "gate_answers": int(makes_record),
        "gate_shake": int(recipe.known_answer_generator.startswith("shake256")),
        "gate_domain": int(recipe.known_answer_generator == "shake256"),
    }
    answer = harness.ask_about(candidate.file, request, timeout)
    try:
        record = harness.text("answers")
        known = check_answers(record, recipe, candidate.built.source)
        if recipe.checksum_small:
            seconds = timeout + checksum_seconds(_costs(answer))
            summed = harness.ask_about(candidate.file, {"task": "checksum"}, seconds)
            (produced,) = summed.all("checksum")
            check_checksum(produced, recipe.checksum_small, candidate.built.source)
    except WrongAnswer as wrong:
        raise BuildFailed("wrong", str(wrong), answer.printed) from None
    checks = {
        f"{len(answer.all('trip')) + makes_record} round trips": bool(answer.all("trip")),
        "tampering": recipe.tamper_proof,
        known: has_answers,
        CHECKSUM: bool(recipe.checksum_small),
        "inner operations": bool(answer.all("inner")),
        "loaded keys": "load_public_key" in _costs(answer),
    }
    return _findings(answer, record, [name for name, made in checks.items() if made])


def _costs(answer: Answer) -> dict[str, Cost]:
    return {
        name: Cost(
            least_ns=max(float(least), 0.1),
            mean_ns=float(mean),
            slots=int(slots),
            in_place=in_place == "1",
        )
        for name, least, mean, slots, in_place in map(str.split, answer.all("operation"))
    }


def _code(answer: Answer) -> tuple[str, str]:
    return "".join(answer.all("version")), "".join(answer.all("code_path"))


def _findings(answer: Answer, record: str, checks: list[str]) -> Findings:
    version, code_path = _code(answer)
    return Findings(
        sizes=Sizes.model_validate(
            dict(zip(Sizes.model_fields, answer.all("sizes")[0].split(), strict=True))
        ),
        repeatable=bool(answer.number("repeatable")),
        trips=answer.all("trip"),
        tampered=[line.split()[1] for line in answer.all("tampered")],
        first_record=record and sha256_bytes(record.encode()),
        inner=next(iter(answer.all("inner")), None),
        costs=_costs(answer),
        checks=checks,
        printed=answer.printed,
        version=version,
        code_path=code_path,
        takes_turns=bool(answer.number("takes_turns")),
    )
