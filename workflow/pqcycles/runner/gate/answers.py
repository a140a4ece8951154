"""Holds a build to its source's NIST known-answer record, or to SUPERCOP's `checksumsmall`."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from pqcycles.model.manifest import END_TO_END
from pqcycles.model.outside_answers import KNOWN_ANSWER
from pqcycles.model.plan import Recipe
from pqcycles.runner.gate.candidate import Cost
from pqcycles.util.files import sha256_bytes

_SEALED = {"ct", "sm", "c"}
_MOST_CALLS = 56  # of one operation: seven openings in each of eight round trips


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


def checksum_seconds(costs: Mapping[str, Cost]) -> float:
    """A generous time for the checksum, which a slow build gets on top of the timeout."""
    return _MOST_CALLS * sum(costs[name].mean_ns for name in END_TO_END & costs.keys()) / 1e9


def check_checksum(produced: str, name: str, source: Path) -> None:
    if not (source / name).is_file():
        raise WrongAnswer(f"its checksum, {name}, is not in the source")
    with (source / name).open(encoding="utf-8-sig", errors="replace") as file:
        expected = file.read(1000).strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", expected):
        raise WrongAnswer(f"its checksum, {name}, is not 64 hexadecimal digits")
    if produced != expected:
        raise WrongAnswer(f"its outputs have SUPERCOP's checksum {produced}, not the one in {name}")
