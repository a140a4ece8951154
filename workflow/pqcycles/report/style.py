"""How every figure looks. Sizes are those in print, because a figure is never scaled."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.rcsetup import cycler

from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.report import fonts

DEFAULT = Appearance()

_COLOURS = sns.color_palette("colorblind").as_hex()
PALETTE: list[str] = [_COLOURS[i] for i in (0, 1, 2, 4, 3, 9, 5, 7)]
_MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]  # for printing in greyscale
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


def colour(series: int) -> str:
    return PALETTE[series % len(PALETTE)]


def marker(series: int) -> str:
    """Shifts by one each time the colours repeat, so that the ninth differs from the first."""
    return _MARKERS[(series + series // len(PALETTE)) % len(_MARKERS)]


_current: ContextVar[Appearance] = ContextVar("appearance")


def current() -> Appearance:
    """That of the enclosing `styled()` block, or else the default."""
    return _current.get(DEFAULT)


def small_font_size() -> float:
    return current().font_size - 1


def stretch() -> float:
    """Heights are calculated for the default font size, and grow by this factor."""
    return current().font_size / DEFAULT.font_size


@contextmanager
def styled(appearance: Appearance = DEFAULT) -> Iterator[None]:
    """Applies our settings and fonts, whatever the user has configured or installed."""
    with mpl.rc_context(), fonts.only_ours(appearance.font), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)
        mpl.rc("font", family=fonts.FAMILIES[appearance.font], size=appearance.font_size)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        token = _current.set(appearance)
        try:
            yield
        finally:
            _current.reset(token)
