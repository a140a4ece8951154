"""Shares the drawing between two processes, because matplotlib can use only one core."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from pqcycles.util.errors import Failure
from pqcycles.util.lifetime import end_with_parent

Result = TypeVar("Result")

# A worker's. Tasks are closures, which cannot be pickled, so it inherits them when it is forked.
_tasks: list[Callable[[], Any]] = []


def in_two_processes(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """A task's error is raised here, and ends the other tasks."""
    if len(tasks) < 2 or len(os.sched_getaffinity(0)) < 2:
        return [task() for task in tasks]
    try:
        pool = ProcessPoolExecutor(2, multiprocessing.get_context("fork"), _start, (tasks,))
    except OSError:  # a container without /dev/shm has no semaphores
        return [task() for task in tasks]
    others = set(multiprocessing.active_children())
    with pool:
        try:
            futures = [pool.submit(_run, number) for number in range(len(tasks))]
            return [future.result() for future in futures]
        except BrokenExecutor:
            raise Failure("a process of the report was killed. Check the free memory.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()  # or Ctrl-C would have to wait for its task
            raise


def _start(tasks: Sequence[Callable[[], Any]]) -> None:
    end_with_parent(signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _tasks[:] = tasks


def _run(number: int) -> Any:
    return _tasks[number]()
