"""Keeps a process from going on in a run folder whose lock died with its parent."""

import ctypes
import signal

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def end_with_parent(by: signal.Signals) -> None:
    _prctl(_PR_SET_PDEATHSIG, by)
