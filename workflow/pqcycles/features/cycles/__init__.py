"""The table that an implementation paper has: each build's cost at each end-to-end operation."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [Topic("cycles", "What does each operation cost?", Leads.OTHERWISE, rank=2)],
    reads=["constant_time"],
)
