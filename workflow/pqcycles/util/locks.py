"""File locks. The kernel frees them when their holder dies, so none goes stale."""

import errno
import fcntl
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from pqcycles.util.files import slug
from pqcycles.util.places import cache_folder

_ENOTSUPP = 524  # internal to the kernel, but Cray's DVS returns it
_NO_LOCKS_HERE = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, _ENOTSUPP)


@contextmanager
def locked(
    path: Path, *, shared: bool = False, when_busy: Callable[[], None] = lambda: None
) -> Iterator[bool]:
    """Holds `path`. If another process does, calls `when_busy`, which may raise, and waits.

    Yields False, and holds nothing, on a file system without locks.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    held = True
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            when_busy()
            fcntl.flock(descriptor, mode)
        except OSError as error:
            # Some parallel file systems have no locks. Our writes are atomic without them.
            if error.errno not in _NO_LOCKS_HERE:
                raise
            held = False
        yield held
    finally:
        os.close(descriptor)


@contextmanager
def _machine(*, shared: bool, when_busy: Callable[[], None]) -> Iterator[None]:
    # The variable lets parallel tests share a cache without waiting for each other.
    stem = (
        cache_folder() / "locks" / slug(socket.gethostname() + os.getenv("PQCYCLES_LOCK_NAME", ""))
    )
    with ExitStack() as held:
        # Everyone takes this outer lock first, so that builds cannot starve a measurement.
        with locked(Path(f"{stem}.door"), when_busy=when_busy):
            held.enter_context(locked(Path(f"{stem}.machine"), shared=shared, when_busy=when_busy))
        yield


def machine_to_ourselves(when_busy: Callable[[], None]) -> AbstractContextManager[None]:
    """While this is held, no run that shares the cache compiles, draws or times on this host."""
    return _machine(shared=False, when_busy=when_busy)


@contextmanager
def while_nothing_is_timed() -> Iterator[None]:
    with ExitStack() as held:
        with suppress(OSError):  # a report needs no cache
            held.enter_context(_machine(shared=True, when_busy=lambda: None))
        yield
