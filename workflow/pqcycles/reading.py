"""The public way to read a run from Python. Slow imports are deferred until they are needed."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Run:
    """A run folder. Nothing here writes to it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from pqcycles.model.runfolder.folder import RunFolder

        self._folder = RunFolder(Path(path))
        self._folder.record()

    @cached_property
    def _tables(self) -> "dict[str, pd.DataFrame]":
        from pqcycles.results.analyse import analyse

        return dict(analyse(self._folder).tables)

    def table(self, name: str) -> "pd.DataFrame":
        """One of the tables, such as "summary", derived afresh from the raw samples."""
        return self._tables[name].copy()

    def samples(self) -> "pd.DataFrame":
        """The raw samples of the jobs that are used, with `machine`, `job`, `unit` and `cost`."""
        import pandas as pd

        from pqcycles.model.runfolder.samples import IDLE, read_samples
        from pqcycles.stats.readings import interpret

        if self._folder.record().imports:
            from pqcycles.results.imported import imported_samples

            return imported_samples(self._folder)
        jobs = self.table("jobs")
        machines = dict(jobs.loc[jobs["used"], ["job", "machine"]].to_numpy())
        frames = []
        for job in self._folder.jobs():
            if job.name in machines and job.files and not job.pass_name:
                raw = read_samples(self._folder, job)
                paired = job.method.protocol == "paired"
                cost = interpret(raw, job.calibration, probed=paired)["cost"]
                labelled = raw.assign(
                    machine=machines[job.name], job=job.name, unit=job.calibration.unit, cost=cost
                )
                frames.append(labelled[raw["operation"] != IDLE])
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def open_run(path: str | os.PathLike[str]) -> Run:
    return Run(path)
