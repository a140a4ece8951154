"""The names and captions of a run's figures, which can be read without drawing them again."""

from pydantic import TypeAdapter

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.record import records_of

CAPTIONS = "figures/captions.json"


def figure_captions(folder: RunFolder) -> dict[str, str]:
    """By the figure's name. Empty before the first report."""
    file = folder.path / CAPTIONS
    with records_of(file):
        return (
            TypeAdapter(dict[str, str]).validate_json(file.read_bytes()) if file.is_file() else {}
        )
