"""The section on noise and the control."""

from collections.abc import Iterator

from pqcycles.analysis.quality import estimated
from pqcycles.report.document import Figures, Section
from pqcycles.report.frames import finite, having
from pqcycles.report.page import NOISE
from pqcycles.report.prose import each_setting, prose_of
from pqcycles.report.view import View

_WORDS = prose_of(__file__)


def noise_section(view: View) -> Iterator[Section]:
    costs = estimated(view.costs)
    widths = ((costs["cost_ci_high"] - costs["cost_ci_low"]) / (2 * costs["cost"])).dropna()
    control = view.control.assign(off=(view.control["speedup"] - 1).abs())
    blocks = [_WORDS.precision(widths), *each_setting(control, _WORDS.control)]
    if view.run.protocol.has_probes:
        jobs = having(view.tables["jobs"], "used")
        blocks.append(_WORDS.quiet(finite(jobs, "quiet_share")))
    yield Section(NOISE, [*blocks, Figures("diagnostics")])
