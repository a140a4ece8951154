"""pqcycles. Only the names in `__all__` are public; docs/reference/run-folder.md describes them."""

from pqcycles.version import VERSION as __version__

__all__ = ["Run", "__version__", "open_run"]

TYPE_CHECKING = (
    False  # the command cannot handle Ctrl-C until this file is done, so it imports little
)
if TYPE_CHECKING:
    from pqcycles.reading import Run, open_run
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'pqcycles' has no attribute {name!r}")
        from pqcycles import reading

        return getattr(reading, name)
