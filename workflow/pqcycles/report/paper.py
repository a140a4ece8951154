"""Typesets paper/ with the run's findings, which Typst reads as JSON and never as markup."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import typst

from pqcycles.report.document import (
    Block,
    Bold,
    Bullets,
    Figures,
    Picture,
    Section,
    Table,
    column_groups,
)
from pqcycles.util.places import ROOT

_MOST_FLOATING_LINES = 46  # a float cannot break across pages
_CHARACTERS_IN_A_LINE = 110


def _encoded(block: Block, pictures: Mapping[str, Picture]) -> Iterator[dict[str, Any]]:
    match block:
        case str() if block:
            yield {"kind": "paragraph", "text": block}
        case Bullets(items) if items:
            yield {"kind": "bullets", "items": list(items)}
        case Table() if block.rows:
            cells = [[{"bold": c} if isinstance(c, Bold) else c for c in row] for row in block.rows]
            groups = column_groups(block.columns)
            yield asdict(replace(block, rows=[])) | {
                "kind": "table",
                "groups": groups,
                "rows": cells,
            }
        case Figures():
            for name in block.among(pictures):
                shown = {"caption": pictures[name].caption, "inches": pictures[name].inches}
                yield {"kind": "figure", "name": name, **shown}


def _split(
    blocks: Sequence[Block], pictures: Mapping[str, Picture], exhibit: bool
) -> dict[str, Any]:
    """The body ends with the first figure or table, or before it. The appendix has the rest."""
    each = [(block, parts) for block in blocks if (parts := list(_encoded(block, pictures)))]
    end = next(
        (at for at, own in enumerate(each) if isinstance(own[0], Table | Figures)), len(each)
    )
    rows = getattr(each[end][0], "rows", ()) if each[end:] else ()
    lines = sum(1 + sum(map(len, row)) // _CHARACTERS_IN_A_LINE for row in rows)
    if exhibit and lines <= _MOST_FLOATING_LINES:
        end += 1
    body, rest = ([part for _, parts in own for part in parts] for own in (each[:end], each[end:]))
    return {"blocks": body, "more": rest}


def paper_pdf(
    facts: Mapping[str, Any], results: Sequence[Section], pictures: Mapping[str, Picture]
) -> bytes:
    sections = [
        {"heading": section.heading, "part": section.part} | _split(section.blocks, pictures, True)
        for section in results
    ]
    sections = [section for section in sections if section["blocks"] or section["more"]]
    run = {**facts, "results": sections, "platform": _split(facts["platform"], pictures, False)}
    files = {path.name: path.read_bytes() for path in (ROOT / "paper").glob("*.typ")}
    files["run.json"] = json.dumps(run).encode()
    files |= {f"{name}.pdf": picture.pdf for name, picture in pictures.items()}
    with tempfile.TemporaryDirectory(prefix="pqcycles-") as name:
        folder = Path(name)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        return typst.compile(folder / "main.typ", ignore_system_fonts=True)
