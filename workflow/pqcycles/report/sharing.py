"""Shares the drawing with a second process, because matplotlib can use only one core."""

import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from pqcycles.util.lifetime import end_with_parent

Result = TypeVar("Result")


def in_two_processes(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """If the second process fails, its tasks are repeated here, so that any error is raised here."""
    done: dict[int, Result] = {}
    if len(os.sched_getaffinity(0)) > 1 and not multiprocessing.current_process().daemon:
        with suppress(OSError):
            done = _shared(tasks)
    return [done[number] if number in done else task() for number, task in enumerate(tasks)]


def _shared(tasks: Sequence[Callable[[], Result]]) -> dict[int, Result]:
    """The processes start at opposite ends. A pool would have to pickle tasks, which are closures."""
    context = multiprocessing.get_context("fork")
    remaining = context.Semaphore(len(tasks))
    receiver, sender = context.Pipe(duplex=False)

    def take(numbers: Iterable[int]) -> dict[int, Result]:
        return {number: tasks[number]() for number in numbers if remaining.acquire(block=False)}

    def assist() -> None:
        end_with_parent(signal.SIGKILL)
        with suppress(BaseException):
            sender.send(take(reversed(range(len(tasks)))))

    child = context.Process(target=assist)
    # Python warns about forking beside Arrow's threads, which are idle.
    with sender, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child.start()
    try:
        done = take(range(len(tasks)))
        with receiver, suppress(EOFError):
            done |= receiver.recv()
        return done
    finally:
        child.kill()
        child.join()
