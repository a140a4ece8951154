"""Shares the drawing with a second process, as matplotlib can use only one core."""

import os
import pickle
import signal
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, TypeVar

from pqcycles.util.lifetime import end_with_parent

Result = TypeVar("Result")


def in_two_processes(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """At most 256 tasks. What the second process fails to do is done here, where an error shows."""
    done: dict[int, Result] = {}
    if len(os.sched_getaffinity(0)) > 1:
        with suppress(OSError):
            done = _shared(tasks)
    return [done[number] if number in done else task() for number, task in enumerate(tasks)]


def _take(tasks: Sequence[Callable[[], Result]], tickets: IO[bytes]) -> dict[int, Result]:
    return {ticket[0]: tasks[ticket[0]]() for ticket in iter(lambda: tickets.read(1), b"")}


def _shared(tasks: Sequence[Callable[[], Result]]) -> dict[int, Result]:
    reading, writing = os.pipe()
    os.write(writing, bytes(range(len(tasks))))
    os.close(writing)
    with open(reading, "rb", buffering=0) as tickets, tempfile.TemporaryFile() as results:
        # Python warns of Arrow's threads, which are idle.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if not child:
            try:
                end_with_parent(signal.SIGKILL)
                pickle.dump(_take(tasks, tickets), results)
                results.flush()
                os._exit(0)
            finally:
                os._exit(1)
        try:
            done = _take(tasks, tickets)
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            _, failed = os.waitpid(child, 0)
        results.seek(0)
        return done if failed else done | pickle.load(results)
