"""The part of run.json that says how the report looks."""

from typing import Literal

from pqcycles.util.record import Record


class Appearance(Record):
    """Lengths are in inches, and the font size is in points."""

    width: float = 7.0
    column_width: float = 3.33
    height: float = 8.2  # leaves room on a page for a caption
    font: Literal["sans", "serif", "times", "computer-modern"] = "sans"
    font_size: float = 7
    formats: list[Literal["pdf", "svg", "png"]] = ["pdf", "svg", "png"]
    dpi: int = 200
    labels: dict[str, str] = {}
    order: list[str] = []
