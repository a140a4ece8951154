"""What flags, compilers and instruction sets do to the same code."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [
        Topic(
            "compilers",
            "How much does the speed of this code depend on the compiler?",
            Leads.IF_FIRST,
            rank=2,
        ),
        Topic(
            "gap",
            "How much of the gain of hand-written code do compiler flags alone give?",
            Leads.IF_FIRST,
            rank=2,
        ),
    ],
    reads=["constant_time"],
)
