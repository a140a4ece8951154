"""The results of the doctor's checks."""

from typing import Literal, NamedTuple

from pqcycles.util.record import Record

# `unknown` is for what cannot be read, which must never be reported as `ok`.
State = Literal["ok", "noise", "missing", "unknown"]


class Finding(NamedTuple):
    subject: str
    state: State
    seen: str
    fix: str = ""


class Examination(Record):
    """All findings of one machine, in the form that a node sends back."""

    node: str
    slurm_job_id: str | None
    findings: list[Finding]
