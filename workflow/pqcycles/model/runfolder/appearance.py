"""The part of run.json that says how the report looks."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from pqcycles.util.record import Record


def _citation_keys(text: str) -> str:
    """These go into LaTeX unescaped, so a stored run's are checked too."""
    keys = [key.strip() for key in text.split(",")]
    if not all(re.fullmatch(r"[A-Za-z0-9_:./+-]{1,100}", key) for key in keys):
        raise ValueError("give BibTeX keys alone, such as `smith2026` or `smith2026, lee2025`.")
    return ",".join(keys)


CitationKeys = Annotated[str, AfterValidator(_citation_keys)]
Font = Literal["sans", "serif", "times", "computer-modern"]
Format = Literal["pdf", "svg", "png"]


class Appearance(Record):
    """Lengths are in inches, and the font size is in points."""

    width: float = 7.0
    column_width: float = 3.33
    height: float = 8.2  # leaves room on a page for a caption
    font: Font = "sans"
    font_size: float = 7
    formats: list[Format] = ["pdf", "svg", "png"]
    dpi: int = 200
    labels: dict[str, str] = {}
    citations: dict[str, CitationKeys] = {}
    order: list[str] = []
