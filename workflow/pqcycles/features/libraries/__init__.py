"""Whole libraries side by side: which is fastest, what each checks, and when to keep a key."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [Topic("libraries", "Which library is fastest on this machine?", Leads.IF_FIRST)],
    reads=["constant_time"],
)
