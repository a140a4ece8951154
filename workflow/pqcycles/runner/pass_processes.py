"""Processes of a pass that reads something other than the clock, on the timing's own arms."""

from collections.abc import Mapping
from dataclasses import dataclass

from pqcycles.analysis.rows import Row
from pqcycles.runner.harness import Answer
from pqcycles.runner.schedule import plan_process
from pqcycles.runner.session import Arm, Session


@dataclass(frozen=True)
class FinishedProcess:
    process: int
    arms: list[Arm]
    answer: Answer

    def label(self, arm: int) -> Row:
        label = self.arms[arm].label
        build = {"variant": label.variant, "compiler": label.compiler}
        return {"process": self.process, "operation": label.operation, **build}


def run_untimed(
    session: Session, operation: str, settings: Mapping[str, object], seconds_per_arm: float = 0
) -> FinishedProcess | None:
    """One process with every working build. None if no build offers it, or one failed in it."""
    if not (planned := plan_process(session, operation)):
        return None
    arms = [arm for arm in planned.arms if not arm.build.is_control]
    # The clock's own counter would hold one of the processor's few.
    common = {key: value for key, value in planned.settings.items() if key != "counter"}
    process = session.recording.processes
    answer = session.run(
        arms,
        {**common, "clock": "monotonic", **settings},
        planned.seconds + seconds_per_arm * len(arms),
    )
    return None if answer.fault else FinishedProcess(process, arms, answer)
