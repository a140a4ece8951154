"""The most that one source may hold."""

MAX_FILES = 50_000
MAX_BYTES = 2**30
MAX_NESTING = 3  # archives within archives
