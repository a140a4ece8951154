"""The pass that every study has: timing, by the study's protocol."""

from collections.abc import Iterator
from dataclasses import replace

from pqcycles.model.runfolder.folder import SAMPLES
from pqcycles.model.runfolder.records import Ending
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.paired.budget_pool import BudgetPool
from pqcycles.runner.paired.driver import PairedDriver
from pqcycles.runner.paired.quiet_search import QuietSearch
from pqcycles.runner.passes import PassContext, PassResult
from pqcycles.runner.published import run_published
from pqcycles.runner.session import Session


class Timing:
    """The timing of all schemes in one job."""

    def __init__(self, search: QuietSearch, pool: BudgetPool) -> None:
        self._search = search
        self._pool = pool
        self._drivers: dict[str, PairedDriver] = {}

    def take_turn(self, context: PassContext, earlier_parts: int) -> PassResult:
        study, scheme = context.plan.run.study, context.scheme
        if scheme not in self._drivers:
            if not context.passed:
                self._pool.skip()
                return PassResult(ended_by="nothing to time", owed=self._owed())
            protocol = context.plan.run.protocol
            session = context.session(earlier_parts, shares_process=protocol.shares_process)
            if protocol.counts:
                return _result(session, run_published(session, context.operations, study.budget))
            varying = next(own.varies for own in context.plan.run.schemes if own.name == scheme)
            self._drivers[scheme] = PairedDriver(
                session, self._search, context.operations, study, varying
            )
        driver = self._drivers[scheme]
        self._pool.take_turn(driver)
        driver.session.remove_layouts()
        driver.session.recording.known_quiet = self._search.quiet_value or 0
        return replace(
            _result(driver.session, "precision" if driver.precise else "budget"),
            owed=self._owed(),
            probe_check=self._search.probe_check(driver.session),
            watches=self._search.take_watches(),
        )

    def further_turns(self) -> Iterator[str]:
        return (driver.session.recording.scheme for driver in self._pool.further_turns())

    def _owed(self) -> list[str]:
        return [driver.session.recording.scheme for driver in self._pool.owed()]


def _result(session: Session, ended_by: Ending) -> PassResult:
    samples = session.recording.take_new()
    return PassResult(
        files={} if samples is None else {SAMPLES: encode_samples(samples)},
        ended_by=ended_by,
        cpus=[] if samples is None else list(map(int, samples["cpu"].value_counts().index)),
        affinity=session.take_affinity(),
        control=next((c.candidate.entry.key for c in session.loaded_builds()[-1:]), None),
    )
