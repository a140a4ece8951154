"""Every variant of a scheme must give the same outputs for the same seeds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pqcycles.model.outside_answers import THROUGH_SIBLING, has_outside_answer
from pqcycles.runner.gate.candidate import Candidate, Findings
from pqcycles.util.grouping import grouped

OTHER_REJECTION = "its answers to tampered inputs differ"
_Question = tuple[str, int]  # the complaint of those that differ, and which trip it is about


def _answers(findings: Findings) -> Iterator[tuple[_Question, object]]:
    yield ("its sizes differ", 0), findings.sizes
    yield ("its outputs for one seed differ", 0), findings.repeatable
    for trip, digest in enumerate(findings.trips if findings.repeatable else []):
        yield ("its outputs for the same seed differ", trip), digest
    for part, digest in enumerate(findings.tampered if findings.repeatable else []):
        yield (OTHER_REJECTION, part), digest
    if findings.inner:
        yield ("its inner operations' outputs differ", 0), findings.inner


def differences(one: Findings, other: Findings) -> list[str]:
    """What differs between two builds, in words such as `its sizes differ`."""
    theirs = dict(_answers(other))
    return [
        question[0] for question, answer in _answers(one) if theirs.get(question, answer) != answer
    ]


def require_agreement(candidates: Sequence[Candidate]) -> None:
    """Believes a build with an outside answer, or else the majority, or else `ref`."""
    passed = [candidate for candidate in candidates if candidate.status == "ok"]
    for group in grouped(passed, lambda candidate: candidate.recipe.output_group).values():
        # A vote on each output, as a slow build makes fewer trips and must not vouch for the rest.
        votes: dict[_Question, list[tuple[Candidate, object]]] = {}
        for candidate in group:
            for question, answer in _answers(candidate.gate_result):
                votes.setdefault(question, []).append((candidate, answer))
        for (complaint, _), answers in votes.items():
            _refuse_minority(complaint, [vote for vote in answers if vote[0].status == "ok"])
        agreeing = [candidate for candidate in group if candidate.status == "ok"]
        if len(agreeing) > 1 and agreeing[0].gate_result.repeatable:
            vouched = any(has_outside_answer(candidate.checks) for candidate in agreeing)
            for candidate in agreeing:
                candidate.checks.append("same outputs as the other variants")
                if vouched and not has_outside_answer(candidate.checks):
                    candidate.checks.append(THROUGH_SIBLING)


def _refuse_minority(complaint: str, votes: Sequence[tuple[Candidate, object]]) -> None:
    tally = Counter(answer for _, answer in votes)
    if len(tally) > 1:
        believed, right = max(
            votes,
            key=lambda vote: (
                has_outside_answer(vote[0].checks),
                tally[vote[1]],
                vote[0].recipe.is_reference,
            ),
        )
        for candidate, answer in votes:
            if answer != right:
                other = believed.entry
                by = "" if other.compiler == candidate.entry.compiler else f" by {other.compiler}"
                candidate.refuse("wrong", f"{complaint} from those of {other.variant}{by}")
