"""Another user's work, wherever the kernel puts it: in bursts of 0.05 to 1 s."""

import hashlib
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_LONGEST_LIFE_SECONDS = 2 * 3600


@contextmanager
def _neighbour() -> Iterator[None]:
    process = subprocess.Popen([sys.executable, __file__])
    try:
        yield
    finally:
        process.kill()
        process.wait()


CONDITIONS: dict[str, Callable[[], AbstractContextManager[None]]] = {
    "the host as it is": nullcontext,
    "a neighbour in bursts": _neighbour,
}


def _work() -> None:
    turns, memory = random.Random(0), bytes(8 << 20)
    end = time.monotonic() + _LONGEST_LIFE_SECONDS
    while time.monotonic() < end:
        burst_ends = time.monotonic() + turns.uniform(0.05, 1)
        while time.monotonic() < burst_ends:
            hashlib.sha3_256(bytearray(memory)).digest()
        time.sleep(turns.uniform(0.05, 1))


if __name__ == "__main__":
    _work()
