"""The list of a run's figures, for what cannot wait for them to be drawn again."""

import json

from pqcycles.model.runfolder.folder import RunFolder

CAPTIONS = "figures/captions.json"


def figure_captions(folder: RunFolder) -> dict[str, str]:
    """By the figure's name. Empty before the first report."""
    file = folder.path / CAPTIONS
    return json.loads(file.read_bytes()) if file.is_file() else {}
