"""Looks for branches, addresses and divisions that depend on secrets, in the timed binary."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic(
            "leaks",
            "Which builds have a timing leak, and what does avoiding them cost?",
            Leads.ALWAYS,
        )
    ]
)
