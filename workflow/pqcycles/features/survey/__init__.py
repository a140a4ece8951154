"""Many schemes side by side: rankings, sizes, the Pareto front and anomalies."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic("rankings", "Which of these schemes is fastest at each operation?", Leads.A_SURVEY),
        Topic("sizes", "What do these schemes trade between speed and size?", Leads.A_SURVEY),
        Topic("optimisation", "What does -O3 gain over -O2?"),
    ],
    reads=["constant_time"],
)
