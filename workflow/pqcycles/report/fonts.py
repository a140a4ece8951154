"""The figures' fonts: copies that come with matplotlib, whatever else is installed."""

import io
import logging
import string
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib import font_manager

# fontTools warns about the dates in Computer Modern.
logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)

# Each family's regular and bold file.
_FILES = {
    "DejaVu Sans": ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    "DejaVu Serif": ("DejaVuSerif.ttf", "DejaVuSerif-Bold.ttf"),
    "STIX": ("STIXGeneral.ttf", "STIXGeneralBol.ttf"),
    "Computer Modern": ("cmr10.ttf", "cmb10.ttf"),
}
# A character that one family lacks comes from the next.
FAMILIES = {
    "sans": ["DejaVu Sans"],
    "serif": ["DejaVu Serif"],
    "times": ["STIX"],
    "computer-modern": ["Computer Modern", "STIX"],
}
# Latin, Greek, Cyrillic, punctuation, and the commonest arrows and operators.
_CHARACTERS = [
    *range(0x20, 0x180),
    *range(0x391, 0x3CF),
    *range(0x400, 0x460),
    *range(0x2010, 0x2031),
    *map(ord, "\u2122\u2190\u2191\u2192\u2193\u2212\u221e\u2248\u2260\u2264\u2265"),
]

# For any other character, TeX's encoding has the wrong glyph.
_ONLY = {
    "Computer Modern": [*map(ord, string.ascii_letters + string.digits + " !#%&'()*+,-./:;=?@[]")]
}


@cache
def _trimmed(family: str, bold: bool) -> bytes:
    """Each PDF embeds its own subset of a font. Making that from the whole font would take as long
    as all the drawing."""
    options = subset.Options(hinting=False, legacy_kern=True, notdef_outline=True, glyph_names=True)
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM", "PCLT"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=_ONLY.get(family, _CHARACTERS))
    path = Path(mpl.get_data_path()) / "fonts" / "ttf" / _FILES[family][bold]
    content = io.BytesIO()
    with TTFont(path, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(content)
    return content.getvalue()


@cache
def _advances(choice: str, bold: bool) -> dict[str, float]:
    advances: dict[str, float] = {}
    for family in reversed(FAMILIES[choice]):
        font = TTFont(io.BytesIO(_trimmed(family, bold)))
        em, widths = font["head"].unitsPerEm, font["hmtx"]
        advances |= {chr(code): widths[glyph][0] / em for code, glyph in font.getBestCmap().items()}
    return advances


def ems(line: str, choice: str, *, bold: bool = False) -> float:
    """The width of `line`, in units of the font's size."""
    advances = _advances(choice, bold)
    return sum(advances.get(character, 1.2) for character in line)


@contextmanager
def only_ours(choice: str) -> Iterator[None]:
    manager = font_manager.fontManager
    installed = manager.ttflist
    with tempfile.TemporaryDirectory(prefix="pqcycles-", ignore_cleanup_errors=True) as folder:
        try:
            manager.ttflist = []
            for family in FAMILIES[choice]:
                for bold, name in enumerate(_FILES[family]):
                    (path := Path(folder) / name).write_bytes(_trimmed(family, bool(bold)))
                    manager.addfont(path)
                    weight = "bold" if bold else "normal"
                    manager.ttflist[-1] = replace(manager.ttflist[-1], name=family, weight=weight)
            yield
        finally:
            manager.ttflist = installed
