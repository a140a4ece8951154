"""What a report has besides the comparison of variants and the survey, in the paper's order."""

from pqcycles.features.claims.report import CLAIMS
from pqcycles.features.compilers.report import COMPILERS
from pqcycles.features.handshakes.report import HANDSHAKES
from pqcycles.features.hardware.report import HARDWARE
from pqcycles.features.imported.report import IMPORTED
from pqcycles.features.instructions.report import INSTRUCTIONS
from pqcycles.features.threads.report import THREADS
from pqcycles.report.parts import Topic

TOPICS: list[Topic] = [
    COMPILERS,
    HARDWARE,
    THREADS,
    HANDSHAKES,
    IMPORTED,
    INSTRUCTIONS,
    CLAIMS,
]
