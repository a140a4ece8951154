"""How every figure looks. Sizes are those in print: a figure is never scaled.

The names that `_adopt` sets follow the run's appearance inside `styled()`, as matplotlib's own
settings do. Read them there, as `style.PAGE`, and not when a module is imported.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.rcsetup import cycler

from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.report import fonts
from pqcycles.report.naming import Naming

_DEFAULT = Appearance()

COLUMN = _DEFAULT.column_width  # inches
PAGE = _DEFAULT.width
TALLEST = _DEFAULT.height
FONT: str = _DEFAULT.font
FONT_SIZE = _DEFAULT.font_size  # points
SMALL_FONT_SIZE = FONT_SIZE - 1
STRETCH = 1.0  # heights are worked out for the default size of type, and grow with it
DPI = _DEFAULT.dpi
NAMING = Naming((), {})

_COLOURS = sns.color_palette("colorblind").as_hex()
PALETTE: list[str] = [_COLOURS[i] for i in (0, 1, 2, 4, 3, 9, 5, 7)]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]  # so that a print in grey can be read too
DIVERGING = "vlag_r"  # red is worse, blue is better
INK = "#222222"
GREY = "#8c8c8c"
FAINT = "#dddddd"
STRIPE = "#f5f5f5"

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollar signs is text
    "text.hinting": "no_hinting",  # so that text is as wide in PNG as in PDF
    "text.color": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    **dict.fromkeys(("axes.titlesize", "figure.labelsize", "figure.titlesize"), "medium"),
    "axes.titleweight": "bold",
    "axes.titlepad": 3,
    "axes.labelpad": 3,
    "axes.linewidth": 0.5,
    "axes.edgecolor": INK,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 0.8,
    "lines.markersize": 3,
    "patch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    **{f"{axis}tick.major.{key}": 2 for axis in "xy" for key in ("size", "pad")},
    **{f"{axis}tick.major.width": 0.5 for axis in "xy"},
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.fonttype": "path",
    "svg.hashsalt": "pqcycles",
}


def _adopt(appearance: Appearance, schemes: Iterable[str]) -> None:
    global COLUMN, PAGE, TALLEST, FONT, FONT_SIZE, SMALL_FONT_SIZE, STRETCH, DPI, NAMING
    COLUMN, PAGE, TALLEST = appearance.column_width, appearance.width, appearance.height
    FONT, FONT_SIZE, DPI = appearance.font, appearance.font_size, appearance.dpi
    SMALL_FONT_SIZE, STRETCH = FONT_SIZE - 1, FONT_SIZE / _DEFAULT.font_size
    NAMING = Naming(schemes, appearance.labels)


@contextmanager
def styled(appearance: Appearance = _DEFAULT, schemes: Iterable[str] = ()) -> Iterator[None]:
    """Our settings and matplotlib's own fonts, whatever this user has configured or installed."""
    with mpl.rc_context(), fonts.only_ours(appearance.font), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)
        mpl.rc("font", family=fonts.FAMILIES[appearance.font], size=appearance.font_size)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        _adopt(appearance, schemes)
        try:
            yield
        finally:
            _adopt(_DEFAULT, ())
