"""Holds a build's answers to tampered ciphertexts to those of its scheme."""

from functools import cache

from pqcycles.model.outside_answers import KNOWN_REJECTION
from pqcycles.model.plan import Recipe
from pqcycles.model.yamlfile import read_mapping
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.util.places import ROOT


@cache
def shipped_rejections() -> dict[str, str]:
    """By the SHA-256 of the known answer, so that they apply however a manifest comes by that."""
    return dict(read_mapping(ROOT / "config" / "rejections.yaml"))


def is_tampered_with(recipe: Recipe) -> bool:
    known = recipe.known_rejection or recipe.known_answer in shipped_rejections()
    return bool(known) or not recipe.passive


def known_rejection(candidate: Candidate) -> list[str]:
    """The digests that its answers must have, or none."""
    shipped = shipped_rejections().get(candidate.gate_result.first_record)
    known = candidate.recipe.known_rejection or shipped
    return known.split("-") if known else []


def require_known_rejection(candidate: Candidate) -> None:
    """A slow build, or a slow one that the answer came from, covers only the first digests."""
    recipe = candidate.recipe
    pairs = list(zip(known_rejection(candidate), candidate.gate_result.tampered, strict=False))
    if not pairs:
        return
    if all(theirs == ours for theirs, ours in pairs):
        candidate.checks.append(KNOWN_REJECTION)
    else:
        whose = recipe.same_as or "the scheme with this known answer"
        source = (
            "the manifest's `known_rejection`" if recipe.known_rejection else f"those of {whose}"
        )
        candidate.refuse("wrong", f"its answers to tampered ciphertexts differ from {source}")
