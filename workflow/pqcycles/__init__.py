"""pqcycles. Only the names in `__all__` are public; docs/reference/run-folder.md describes them."""

from pqcycles.reading import Run, open_run
from pqcycles.version import VERSION as __version__

__all__ = ["Run", "__version__", "open_run"]
