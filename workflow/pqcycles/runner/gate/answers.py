"""Holds a build's NIST known-answer record to its source's."""

from collections.abc import Iterable
from pathlib import Path

from pqcycles.model.outside_answers import KNOWN_ANSWER
from pqcycles.model.plan import Recipe
from pqcycles.util.files import sha256_bytes

_SEALED = {"ct", "sm", "c"}


class WrongAnswer(Exception):
    pass


def first_record(lines: Iterable[str]) -> dict[str, str]:
    record: dict[str, str] = {}
    for line in lines:
        name, equals, value = (part.strip() for part in line.partition("="))
        if equals and not name.startswith("#"):
            if name.lower() in record:
                break
            record[name.lower()] = value.upper()
    return record


def check_answers(produced: str, recipe: Recipe, source: Path) -> str:
    """The name of the check that was passed."""
    if recipe.known_answer and sha256_bytes(produced.encode()) != recipe.known_answer:
        if recipe.same_as:
            raise WrongAnswer(f"its outputs differ from the known answer of {recipe.same_as}")
        raise WrongAnswer("its first known-answer record does not have the manifest's SHA-256")
    if not recipe.known_answer_file:
        return f"{KNOWN_ANSWER} of {recipe.same_as}" if recipe.same_as else KNOWN_ANSWER
    path = source / recipe.known_answer_file
    if not path.is_file():
        raise WrongAnswer(f"its known answers, {recipe.known_answer_file}, are not in the source")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        expected = first_record(file)
    ours = first_record(produced.splitlines())
    differing = [name for name, value in ours.items() if expected.get(name, value) != value]
    if differing or "pk" not in expected:
        raise WrongAnswer(
            f"its {(differing or ['pk'])[0]} differs from the first record of {path.name}"
        )
    whole = recipe.known_answer or _SEALED & expected.keys() & ours.keys()
    return KNOWN_ANSWER if whole else f"{KNOWN_ANSWER} (keys only)"
