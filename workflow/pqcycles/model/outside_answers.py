"""The gate's checks that hold a build to an answer from outside the run. Job records store them."""

from collections.abc import Iterable

KNOWN_ANSWER = "known answer"
KNOWN_REJECTION = "known rejection"
CHECKSUM = "SUPERCOP's checksum"
THROUGH_SIBLING = "outside answer through another variant"


def has_outside_answer(checks: Iterable[str]) -> bool:
    return any(check.startswith((KNOWN_ANSWER, CHECKSUM, THROUGH_SIBLING)) for check in checks)
