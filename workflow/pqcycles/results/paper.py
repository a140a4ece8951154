"""Makes paper.pdf and report.html from finished tables and figures, without analysing or drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_written, read_stamp, write_files
from pqcycles.model.runfolder.provenance import save_provenance
from pqcycles.report.document import Block, Picture, Section, Table
from pqcycles.report.page import page_html
from pqcycles.report.paper import paper_pdf
from pqcycles.util.record import Record


@dataclass(frozen=True)
class Document:
    """All that the paper and the page show, apart from the figures."""

    facts: Mapping[str, Any]
    sections: list[Section]
    tables: list[Table]
    full_tables: list[Table]
    provenance: list[Block]


class Pictures(Record):
    """The figures as the paper needs them, whichever formats the author keeps in figures/."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    by_name: dict[str, Picture]


def pictures_file(folder: RunFolder) -> Path:
    return folder.work / "reported" / "pictures.json"


def paper_files(document: Document, pictures: Mapping[str, Picture]) -> dict[str, bytes]:
    common = (document.facts, document.sections, pictures)
    page = page_html(*common, document.tables, document.full_tables, document.provenance)
    return {"paper.pdf": paper_pdf(*common), "report.html": page}


def write_paper(folder: RunFolder, document: Document) -> None:
    pictures = Pictures.read(pictures_file(folder)).by_name
    written = write_files(folder, paper_files(document, pictures))
    earlier = read_stamp(folder, "tables").files | read_stamp(folder, "figures").files
    save_provenance(folder, earlier | written)
    mark_written(folder, "paper", written)
