"""What each variant of a scheme costs, and how much faster it is than the one before."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic("steps", "Where does the speed of the fastest variant come from?", Leads.OTHERWISE),
        Topic(
            "speedup",
            "How much faster is one variant of this code than another?",
            Leads.A_SURVEY | Leads.OTHERWISE,
            rank=1,
        ),
        Topic(
            "published",
            "Do the published speedups of this code hold on this machine?",
            Leads.OTHERWISE,
            rank=3,
        ),
    ]
)
