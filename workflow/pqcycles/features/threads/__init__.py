"""Slowdown and throughput on many threads."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic(
            "threads",
            "How do these schemes behave when many threads run them at once?",
            Leads.ALWAYS,
        )
    ]
)
