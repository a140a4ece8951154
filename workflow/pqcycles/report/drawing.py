"""Draws a report's figures, and keeps the files that the author asked for."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.model.runfolder.captions import CAPTIONS
from pqcycles.report import style
from pqcycles.report.document import Picture
from pqcycles.report.frames import EXCERPT
from pqcycles.report.latex import latex_figure
from pqcycles.report.plot import Plot, plot_files
from pqcycles.report.sharing import in_two_processes

Drawer = Callable[[], Iterable[Plot]]
Files = dict[str, bytes]


def draw_all(drawers: Sequence[Drawer], appearance: Appearance) -> tuple[Files, dict[str, Picture]]:
    def work(drawer: Drawer) -> list[tuple[str, Picture, Files]]:
        """One at a time, so that memory does not grow with their number."""
        return [(plot.name, *_drawn(plot, appearance)) for plot in drawer()]

    with style.styled(appearance):
        batches = in_two_processes([partial(work, drawer) for drawer in drawers])
    drawn = [one for batch in batches for one in batch]
    files = {path: content for _, _, own in drawn for path, content in own.items()}
    captions = {name: picture.caption for name, picture, _ in drawn}
    files[CAPTIONS] = json.dumps(captions, indent=1).encode()
    return files, {name: picture for name, picture, _ in drawn}


def _drawn(plot: Plot, appearance: Appearance) -> tuple[Picture, Files]:
    stem, width = f"figures/{plot.name}", plot.figure.get_figwidth()
    caption = plot.caption
    if EXCERPT in plot.name:
        caption += " There are too many schemes to draw. These are the first; the tables have all."
    # The paper needs a PDF and the page an SVG, whichever the author wants to keep.
    every = plot_files(plot, sorted({"pdf", "svg", *appearance.formats}))
    files = {f"{stem}.{suffix}": every[f"{stem}.{suffix}"] for suffix in appearance.formats}
    if usable := [suffix for suffix in ("pdf", "png") if suffix in appearance.formats]:
        wide = width > appearance.column_width
        files[f"{stem}.tex"] = latex_figure(plot.name, caption, usable[0], wide=wide).encode()
    return Picture(caption, width, every[f"{stem}.pdf"], every[f"{stem}.svg"]), files
