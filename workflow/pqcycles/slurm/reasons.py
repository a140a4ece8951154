"""Tells which of SLURM's reasons for a pending job will never clear.

The names are those of "Job Reason Codes" in SLURM's documentation.
"""

import re

# SLURM can show these for a while after a restart, or after the user's last job has ended.
_SETTLING_SECONDS = 300
_QOS = "Choose another --qos, --account or --partition"
_FIXES = {
    r"\w+Max(WallDuration|\w+Minutes)PerJob\w*|PartitionTimeLimit": (
        f"{_QOS}, or lower `budget` or --time-limit"
    ),
    r"\w+MaxMem\w*Per(Job|Node)\w*|MaxMemPerLimit": (
        f"{_QOS}, or set mem_mb for the rule `measure` in the profile"
    ),
    r"\w+Max\w+Per(Job|Node)\w*": f"{_QOS}, or ask for one CPU with --shared",
    r"QOSMin\w+|(QOS|Account)NotAllowed|Partition(NodeLimit|Config)": _QOS,
    r"BadConstraints": "Check --constraint and --node against `scontrol show node`",
    r"DependencyNeverSatisfied|ReservationDeleted": "Check the profile",
    r"JobHoldMaxRequeue|.*(failed|failure).*held": "Ask the site why it cannot start",
}
_INVALID = r"Invalid(Account|QOS)"
_PER_USER = r"\w+Max\w+PerUser\w*"


def fix_if_permanent(reason: str, seconds: float, *, user_runs_jobs: bool) -> str | None:
    """What to do about a job that has been pending for `reason` for `seconds`, if it cannot start."""
    for pattern, fix in _FIXES.items():
        if re.fullmatch(pattern, reason):
            return fix
    exceeds_alone = re.fullmatch(_PER_USER, reason) and not user_runs_jobs
    if seconds >= _SETTLING_SECONDS and (exceeds_alone or re.fullmatch(_INVALID, reason)):
        return _QOS
    return None
