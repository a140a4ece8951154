"""What a check found."""

from typing import Literal, NamedTuple

from pqcycles.util.record import Record

# `unknown` is for what cannot be read, which must never pass for `ok`.
State = Literal["ok", "noise", "missing", "unknown"]


class Finding(NamedTuple):
    subject: str
    state: State
    seen: str
    fix: str = ""


class Examination(Record):
    """All findings of one machine, as they travel back from a node."""

    node: str
    slurm_job_id: str | None
    findings: list[Finding]
