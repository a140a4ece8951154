"""Waits that would take too long to stage on a real cluster, in simulated time."""

import pytest

from pqcycles.slurm import watch
from pqcycles.slurm.queue import Queue
from pqcycles.slurm.reasons import fix_if_permanent
from pqcycles.util.errors import Failure


@pytest.mark.parametrize(
    ("reason", "seconds", "user_runs_jobs", "permanent"),
    [
        *(
            (r, 9999, False, False)
            for r in ("Priority", "Resources", "QOSGrpCpuLimit", "JobHeldAdmin")
        ),
        *((r, 0, True, True) for r in ("AssocMaxMemPerNode", "PartitionTimeLimit", "QOSMinGRES")),
        ("InvalidAccount", 30, False, False),
        ("InvalidAccount", 400, False, True),
        ("QOSMaxCpuPerUserLimit", 400, True, False),
        ("QOSMaxCpuPerUserLimit", 400, False, True),
    ],
)
def test_which_reasons_never_clear(reason, seconds, user_runs_jobs, permanent):
    assert bool(fix_if_permanent(reason, seconds, user_runs_jobs=user_runs_jobs)) == permanent


class Controller:
    now, answers = 0, True

    def rows(self, *_, columns):
        if not self.answers:
            raise Failure("SLURM does not answer.")
        return [["7", "PENDING", "", "Priority", "ours"]]


def test_a_long_wait_is_repeated_and_a_long_outage_ends_the_run(monkeypatch):
    controller, said = Controller(), []
    monkeypatch.setattr(watch.time, "monotonic", lambda: controller.now)
    monkeypatch.setattr(watch.shutil, "which", str)
    watcher = watch.ClusterWatch(Queue(controller, "ours"), said.append, said.append, active=True)

    def pass_minutes(minutes):
        for _ in range(minutes):
            watcher.poll()
            controller.now += 60

    pass_minutes(11)
    assert said == [
        "SLURM job 7: pending (Priority)",
        "SLURM job 7: still pending (Priority) after 10 min",
    ]
    controller.answers = False
    pass_minutes(30)
    assert said[2:] == ["SLURM does not answer. Trying again for up to 30 min."]
    with pytest.raises(Failure, match="the same command will wait for them"):
        pass_minutes(2)
