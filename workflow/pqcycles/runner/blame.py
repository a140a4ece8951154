"""Which build is at fault when one fails while it is timed."""

from collections.abc import Sequence

from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Answer

_MISMATCH = "gave another output"  # harness/arm.c


class Judge:
    """Outputs are held to those of the build that made the keys, which may itself be the wrong
    one. A failed process is run again on the same inputs, so a second build can speak to that."""

    def __init__(self) -> None:
        self._accused: dict[tuple[int, int], Candidate] = {}

    def blame(
        self,
        suspect: Candidate,
        owner: Candidate,
        loaded: Sequence[Candidate],
        answer: Answer,
        process: int,
    ) -> None:
        assert answer.fault
        status, reason = answer.fault.status, f"while it was timed, {answer.fault.reason}"
        if _MISMATCH not in reason or owner is suspect:
            suspect.refuse(status, reason, answer.printed)
            return
        differs = f"{reason}, against"
        if first := self._accused.pop((process, id(owner)), None):
            first.status, first.reason = "ok", ""
            owner.refuse(status, f"{differs} {first.entry.variant} and {suspect.entry.variant}")
            return
        suspect.refuse(status, f"{differs} {owner.entry.variant}", answer.printed)
        group = owner.recipe.output_group
        if any(
            c.status == "ok" and c is not owner and c.recipe.output_group == group for c in loaded
        ):
            self._accused[process, id(owner)] = suspect
        else:  # no third build can say which of the two is right
            owner.refuse(status, f"{differs} {suspect.entry.variant}")
