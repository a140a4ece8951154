"""Runs first in each Python process of the tests.

Most of them do little but import libraries, and the garbage collector takes a third of that time.
"""

import atexit
import gc

gc.set_threshold(200_000)
atexit.register(gc.freeze)  # so that the last collection has nothing to visit
