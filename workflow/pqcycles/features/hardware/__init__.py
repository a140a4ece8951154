"""Hardware counters and energy."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic(
            "hardware",
            "What do the processor's counters show of these operations?",
            Leads.IN_SUPPORT,
            rank=1,
        )
    ]
)
