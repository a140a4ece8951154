"""Imports files without the time that figures and a paper take."""

from pathlib import Path

import pandas as pd

from pqcycles.analysis.rows import each_row
from pqcycles.cli.importing import store_files
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from support.project import SHARED

SAMPLES, PUBLISHED = SHARED / "samples", SHARED / "published"


class Imported:
    """`files` are paths, or else texts or bytes. An option is a value, or a list of them."""

    def __init__(self, path, *files, **options):
        self.folder = RunFolder(path)
        paths = []
        for number, file in enumerate(files):
            if not isinstance(file, Path):
                content = file.encode() if isinstance(file, str) else file
                file = path.with_name(f"{path.name}-{number}.txt")
                file.write_bytes(content)
            paths.append(file)
        lists = {key: [v] if isinstance(v, str) else v for key, v in options.items()}
        store_files(paths, self.folder, lists, None)
        self.analysis = analyse(self.folder)

    def rows(self, table="summary", **where):
        """Without their empty cells."""
        rows = each_row(self.analysis.tables[table])
        rows = [{key: cell for key, cell in row.items() if not pd.isna(cell)} for row in rows]
        return [row for row in rows if where.items() <= row.items()]

    def row(self, table="summary", **where):
        (row,) = self.rows(table, **where)
        return row

    @property
    def notices(self):
        return " ".join(self.analysis.tables["notices"]["text"])
