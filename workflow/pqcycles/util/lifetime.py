"""Ends a process when its parent dies, because the run folder's lock dies with the parent."""

import ctypes
import signal

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def end_with_parent(by: signal.Signals) -> None:
    _prctl(_PR_SET_PDEATHSIG, by)
