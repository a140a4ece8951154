"""Names the points of a scatter plot, each in the nearest place that covers nothing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from pqcycles.report import style
from pqcycles.stats.arrays import Floats

Point = tuple[float, float]

# All in points. A box is left, bottom, right, top.
_MARK = 2.5
_LEADING = 0.6
_BESIDE = 3.5  # any further, and a line leads to the label
_DISTANCES = (9, 14, 20, 27, 36, 48)
_ANGLES = np.radians([0, 180, 90, 270, 35, -35, 145, -145, 65, -65, 115, -115])


def label_points(
    panel: Axes, points: Sequence[Point], labels: Sequence[tuple[str, bool]], steps: Sequence[Point]
) -> int:
    """Labels are (text, bold), and the earlier have first choice. They avoid the staircase
    through `steps`. The figure's layout must be final. Returns how many found no room."""
    scale = 72 / panel.figure.dpi
    centres = panel.transData.transform(np.array(points)) * scale
    corners = panel.transData.transform(np.reshape(steps, (-1, 2))) * scale
    frame = np.array(panel.get_window_extent().extents) * scale
    taken = [_box(centre, _MARK) for centre in centres]
    taken += [np.concatenate([np.minimum(a, b), np.maximum(a, b)]) for a, b in pairwise(corners)]
    written: list[Floats] = []
    for centre, (text, bold) in zip(centres, labels, strict=True):
        font = FontProperties(size=style.small_font_size(), weight="bold" if bold else "normal")
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] + 2
        for box, leader in _places(
            centre, np.array([width, style.small_font_size() + _LEADING]) / 2
        ):
            inside = (frame[:2] <= box[:2]).all() and (box[2:] <= frame[2:]).all()
            line = [_box(point, 0.5) for point in leader]
            if inside and not _touch([box], taken) and not _touch(line, written):
                taken += [box, *line]
                written.append(box)
                spots = np.array([(box[:2] + box[2:]) / 2, centre, *leader[-1:]])
                (x, y), *ends = panel.transData.inverted().transform(spots / scale)
                panel.text(x, y, text, font=font, ha="center", va="center_baseline")
                if line:
                    panel.plot(*np.transpose(ends), color=style.GREY, linewidth=0.35)
                break
    return len(points) - len(written)


def _box(centre: Floats, reach: Floats | float) -> Floats:
    return np.concatenate([centre - reach, centre + reach])


def _touch(these: list[Floats], those: list[Floats]) -> bool:
    a, b = np.reshape(these, (-1, 1, 4)), np.reshape(those, (1, -1, 4))
    return bool(((a[..., :2] < b[..., 2:]) & (b[..., :2] < a[..., 2:])).all(axis=-1).any())


def _places(centre: Floats, half: Floats) -> Iterator[tuple[Floats, list[Floats]]]:
    """Nearest first: a label's box, and points along the line that leads to it."""
    for distance in (_BESIDE, *_DISTANCES):
        for angle in _ANGLES[:2] if distance == _BESIDE else _ANGLES:
            direction = np.array([np.cos(angle), np.sin(angle)])
            side = np.sign(direction.round(3))  # the box lies wholly on that side of the line's end
            along = np.linspace(_BESIDE, distance, int(distance / 2) * (distance > _BESIDE))
            box = _box(centre + direction * distance + side * half, half)
            yield box, [centre + direction * step for step in along]
