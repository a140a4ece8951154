"""What `snakemake --report` shows. Which figures a run has is known only once they are drawn."""

import html
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from snakemake.io import report
from snakemake.sourcecache import LocalSourceFile

from pqcycles.model.runfolder.captions import figure_captions
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.pipeline.snakemake_process import has_option
from pqcycles.util.files import slug, write_if_changed

_HERE = RunFolder(Path())
_DOCUMENTS = {
    _HERE.paper: "The findings, the method and its limits, written from this run's raw samples.",
    _HERE.path / "report.html": "The findings, figures, noise and provenance, with tables to sort.",
}


def _files() -> Iterator[tuple[str, Path, str]]:
    """The category, path and caption of each item."""
    yield from (("Paper", path, text) for path, text in _DOCUMENTS.items() if path.is_file())
    for name, caption in figure_captions(_HERE).items():
        drawn = (_HERE.figures / f"{name}.{suffix}" for suffix in ("svg", "png", "pdf"))
        if path := next(filter(Path.is_file, drawn), None):
            yield "Figures", path, caption
    for path in sorted(_HERE.tables.glob("*.csv")):
        with path.open(encoding="utf-8", errors="replace") as file:
            columns = file.readline().strip().replace(",", ", ")
        yield "Tables", path, f"Its columns are {columns}."


def _caption_file(path: Path, text: str) -> LocalSourceFile:
    """Snakemake reads it as a Jinja template of reStructuredText. Our text is neither."""
    inert = html.escape(" ".join(text.split())).replace("{", "&#123;")
    file = _HERE.work / "captions" / f"{slug(str(path))}.rst"
    write_if_changed(file, f".. raw:: html\n\n   <p>{inert}</p>\n".encode())
    return LocalSourceFile(str(file.absolute()))


def report_items(_: object) -> list[Any]:
    """Inputs of the default target, only while Snakemake writes a report."""
    if not has_option(sys.argv, "--report --reporter"):
        return []
    return [
        report(str(path), _caption_file(path, text), category, labels={"name": path.stem})
        for category, path, text in _files()
    ]
