"""The pass that every study has: timing, by the study's protocol."""

from collections.abc import Iterator
from dataclasses import replace

from pqcycles.measure.budget_pool import BudgetPool
from pqcycles.measure.paired import PairedDriver
from pqcycles.measure.published import run_published
from pqcycles.measure.quiet_search import QuietSearch
from pqcycles.measure.session import Session
from pqcycles.measure.subject import Subject, Taken
from pqcycles.runfolder.folder import SAMPLES
from pqcycles.runfolder.records import Ending
from pqcycles.runfolder.samples import encode_samples


class Timing:
    """The timing of all schemes in one job."""

    def __init__(self, search: QuietSearch, pool: BudgetPool) -> None:
        self._search = search
        self._pool = pool
        self._drivers: dict[str, PairedDriver] = {}

    def take_turn(self, subject: Subject, earlier_parts: int) -> Taken:
        study, scheme = subject.plan.run.study, subject.scheme
        if scheme not in self._drivers:
            if not subject.sound:
                self._pool.skip()
                return Taken(ended_by="nothing to time", owed=self._owed())
            session = Session(
                subject.harness,
                subject.machine,
                subject.calibration,
                subject.plan.run.method,
                subject.candidates,
                subject.job_number,
                earlier_parts,
            )
            if study.protocol != "paired":
                return _taken(session, run_published(session, subject.operations, study.budget))
            varying = next(own.varies for own in subject.plan.run.schemes if own.name == scheme)
            self._drivers[scheme] = PairedDriver(
                session, self._search, subject.operations, study, varying
            )
        driver = self._drivers[scheme]
        self._pool.take_turn(driver)
        driver.session.recording.known_quiet = self._search.quiet_value or 0
        return replace(
            _taken(driver.session, "precision" if driver.precise else "budget"),
            owed=self._owed(),
            probe_check=self._search.probe_check(driver.session),
            watches=self._search.take_watches(),
        )

    def further_turns(self) -> Iterator[str]:
        return (driver.session.recording.scheme for driver in self._pool.further_turns())

    def _owed(self) -> list[str]:
        return [driver.session.recording.scheme for driver in self._pool.owed()]


def _taken(session: Session, ended_by: Ending) -> Taken:
    samples = session.recording.take_new()
    return Taken(
        files={} if samples is None else {SAMPLES: encode_samples(samples)},
        ended_by=ended_by,
        cpus=[] if samples is None else list(map(int, samples["cpu"].value_counts().index)),
        affinity=session.take_affinity(),
        control=next((c.candidate.entry.key for c in session.contestants()[-1:]), None),
    )
