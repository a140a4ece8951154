"""How much of a cost, and of a speedup, the placement of code can explain."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Topic

FEATURE = Feature(
    [Topic("placement", "How much does the placement of code in memory change its speed?")]
)
