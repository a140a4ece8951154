"""Whether a study is a survey of schemes, or compares the variants of a few from one family."""

from collections.abc import Mapping

FEW_SCHEMES = 6


def is_survey(families: Mapping[str, str]) -> bool:
    """`families` has the family of each scheme of one kind."""
    return len(families) > FEW_SCHEMES or len(set(families.values())) > 1
