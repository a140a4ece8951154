"""Exact counts of executed instructions, and where they are spent."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic(
            "architectures",
            "How many instructions does this code execute on each instruction set?",
            Leads.IF_FIRST,
            rank=1,
        ),
        Topic(
            "instructions",
            "Does the faster code execute fewer instructions, or more per cycle?",
            Leads.IN_SUPPORT,
        ),
    ]
)
