"""Arms made of simulated samples, without a run folder."""

import numpy as np

from pqcycles.analysis.comparison import BuildName, Terms, compare
from pqcycles.model.runfolder.samples import Role
from pqcycles.stats.replicates import paired_replicates
from support.simulated import METHOD

BALANCED = METHOD.model_copy(update={"layouts": 32, "block": 4})


def rows_of(cost, process, inputs, role=Role.CHECKED, layouts=32, **columns):
    """Successive processes have successive layouts."""
    rows = {"process": process, "input": inputs, "cost": cost, "ns": cost, "role": role}
    rows |= {"cause": 0, "cpu_taken_percent": 0, "subtracted": 0.0, "batch": 8, "loss": np.nan}
    rows |= {"layout": process % layouts, "ceiling": cost} | columns
    return {name: np.broadcast_to(column, cost.shape).ravel() for name, column in rows.items()}


def grid(processes, samples):
    """The process and the input of each sample, with a row for each process."""
    return np.indices((processes, samples))


def arm_of(*parts):
    return paired_replicates({name: np.concatenate([p[name] for p in parts]) for name in parts[0]})


def compared(*arms, varying=None, unmoved=None):
    names = [BuildName(f"v{number}", "gcc") for number in range(len(arms))]
    terms = Terms(BALANCED, varying, dict(zip(names, unmoved or [], strict=False)))
    return compare({"op": dict(zip(names, arms, strict=True))}, None, terms)
