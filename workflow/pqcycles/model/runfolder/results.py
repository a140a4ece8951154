"""Reads finished tables as text, without the start-up time of pandas."""

import csv

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.errors import Failure


def table_rows(folder: RunFolder, name: str) -> list[dict[str, str]]:
    with (folder.tables / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def require_anything_timed(folder: RunFolder) -> None:
    if not table_rows(folder, "summary") and folder.record().protocol.has_samples:
        raise Failure(f"nothing could be timed. {folder.tables / 'builds.csv'} says why.")
