"""A kind of result that a paper can be about."""

from dataclasses import dataclass
from enum import Flag, auto


class Leads(Flag):
    """When a topic that a run has leads the paper, unless the study gives a `focus`."""

    NEVER = 0
    ALWAYS = auto()  # a run has it only if its study asks for it
    IF_FIRST = auto()  # it follows from the study's builds, and the first such topic is the subject
    A_SURVEY = auto()  # of many schemes, if nothing above leads and the run has the first of these
    OTHERWISE = auto()
    IN_SUPPORT = auto()  # after any of those


@dataclass(frozen=True)
class Topic:
    name: str
    question: str
    leads: Leads = Leads.NEVER
    rank: int = 0  # lower comes first, and otherwise the order is that of the features
