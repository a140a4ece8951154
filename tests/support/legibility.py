"""Whether a figure can be read in print."""

import itertools

from matplotlib.text import Text

from pqcycles.report import style
from pqcycles.report.finish import finish


def printed_texts(figure):
    """Each upright text that a drawing really shows, with its box."""
    for text in (texts := figure.findobj(Text)):
        text.set_gid(None)
        text.draw = lambda renderer, text=text: (
            text.set_gid("drawn") or type(text).draw(text, renderer)
        )
    figure.draw_without_rendering()
    shown = [t for t in texts if t.get_gid() and t.get_visible() and t.get_text()]
    return [(text, text.get_window_extent()) for text in shown]


def require_legible(plot):
    """Gives its texts."""
    figure, name = plot.figure, plot.name
    finish(figure)
    texts = printed_texts(figure)
    assert len(texts) > 4
    for text, box in texts:
        assert text.get_fontsize() >= style.small_font_size()
        assert all(figure.bbox.padded(1).contains(*p) for p in box.corners()), (name, text)
    upright = [(text, box.padded(-1.5)) for text, box in texts if text.get_rotation() % 90 == 0]
    for (one, box), (other, other_box) in itertools.combinations(upright, 2):
        assert not box.overlaps(other_box), (name, one, other)
    return [text for text, _ in texts]
