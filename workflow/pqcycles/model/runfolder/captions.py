"""The names and captions of a run's figures, which can be read without drawing them again."""

import json

from pqcycles.model.runfolder.folder import RunFolder

CAPTIONS = "figures/captions.json"


def figure_captions(folder: RunFolder) -> dict[str, str]:
    """By the figure's name. Empty before the first report."""
    file = folder.path / CAPTIONS
    return json.loads(file.read_bytes()) if file.is_file() else {}
