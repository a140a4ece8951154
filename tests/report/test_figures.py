import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.text import Text

from pqcycles.features.diagnostics.report.figure import diagnostics
from pqcycles.features.instructions.report import breakdown_figure
from pqcycles.features.speedup.report import FIGURES
from pqcycles.features.speedup.report.effect_figure import effect_sizes
from pqcycles.features.speedup.report.speedup_figure import end_to_end_speedups
from pqcycles.report import style
from pqcycles.report.naming import labels_of
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.wording.labels import labelled
from support.doubts import analysed_with
from support.legibility import require_legible
from support.shapes import KEM, MARKUP, SHAPES, SMALL, costs
from support.simulated import simulated_run

pytestmark = pytest.mark.slow

PAIR = {"distributions", "speedup", "cliffs-delta", "end-to-end", "diagnostics"}
EXPECTED = dict.fromkeys(SHAPES, PAIR) | {
    "ml_kem": PAIR | {"stages", "per-polynomial", "published"},
    "ml_dsa": PAIR | {"per-polynomial"},
    "one_variant": {"distributions", "diagnostics"},
    "reversed_variants": PAIR - {"end-to-end"} | {"published"},
    "uneven": PAIR | {"stages"},
    "long_names": PAIR | {"stages"},
    "two_machines": PAIR | {"published"},
    "many_schemes": {"cliffs-delta", "end-to-end", "diagnostics"},
    "nothing_timed": set(),
}


@pytest.fixture
def plots_of(analysis_of):
    def draw_all(shape):
        view = view_of(analysis_of(shape))
        with labelled(labels_of(view.analysis)):
            return {plot.name: plot for draw in (*FIGURES, diagnostics) for plot in draw(view)}

    with style.styled():
        yield draw_all


def words(plot):
    return " ".join(" ".join(text.get_text() for text in plot.figure.findobj(Text)).split())


def dots(axes):
    """Each series' values, by the label of their row."""
    labels = [label.get_text() for label in axes.get_yticklabels()]
    (drawn,) = (own for own in axes.collections if isinstance(own, PathCollection))
    series = {}
    for (x, y), colour in zip(drawn.get_offsets(), drawn.get_edgecolors(), strict=True):
        series.setdefault(to_hex(colour), {})[labels[round(y)]] = x
    return [series[colour] for colour in style.PALETTE if colour in series]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_run_gets_the_figures_that_it_supports_and_all_are_legible(plots_of, shape):
    plots = plots_of(shape)
    assert {name.partition(".")[0] for name in plots} == EXPECTED[shape]
    for plot in plots.values():
        figure = plot.figure
        assert figure.get_figwidth() in (style.current().column_width, style.current().width)
        assert figure.get_figheight() <= style.current().height
        assert "is better" in words(plot) or "is best" in words(plot)
        assert (MARKUP if shape == "markup" else "processor") in words(plot)
        require_legible(plot)


def test_dots_are_at_the_true_speedups_of_each_machine(plots_of):
    plot = plots_of("two_machines")["speedup"]
    assert dots(plot.figure.axes[0]) == [
        pytest.approx({"ntt": 30, "Encapsulation": 6}, rel=0.02),
        pytest.approx({"ntt": 15, "Encapsulation": 0.5}, rel=0.02),
    ]
    assert "Speedup of AVX2 over Portable C at -O3 (ratio of median cycles)" in words(plot)


def test_stages_are_cumulative_and_distributions_are_of_the_featured_operations(plots_of):
    plots = plots_of("ml_kem")
    stages = dots(plots["stages"].figure.axes[0])
    assert [stage["NTT"] for stage in stages] == pytest.approx([3, 3, 90], rel=0.02)
    titles = [axes.get_title() for axes in plots["distributions"].figure.axes]
    assert titles == ["Inverse NTT", "Matrix sampling", "Noise with \u03b71"]


def test_the_published_comparison_names_both_machines_and_keeps_its_direction(plots_of):
    plot = plots_of("reversed_variants")["published.neuwirth"]
    assert dots(plot.figure.axes[0]) == [pytest.approx({"ntt": 30}, rel=0.02)]
    (theirs,) = (line for line in plot.figure.axes[0].lines if line.get_marker() == "x")
    assert np.asarray(theirs.get_xdata()).tolist() == [35.5]
    assert "Xeon Platinum 8268" in words(plot)
    assert "Simulated processor" in words(plot)


def test_costs_in_different_units_never_share_an_axis(plots_of):
    plots = plots_of("two_units")
    assert "Cycles per call" in words(plots["distributions.1-n1"])
    assert "Ticks per call" in words(plots["distributions.2-n2"])


def test_an_operation_whose_cost_varies_is_drawn_with_its_mean(plots_of):
    plot = plots_of("ml_dsa")["distributions"]
    assert [axes.get_title() for axes in plot.figure.axes] == [
        "Inverse NTT",
        "Matrix expansion",
        "Signing",
    ]
    means = [[line.get_marker() for line in axes.lines].count("D") for axes in plot.figure.axes]
    assert means == [0, 0, 4]


def test_every_figure_of_a_noisy_run_says_so(plots_of):
    assert all("noisy" in words(plot) for plot in plots_of("noisy").values())
    assert "noisy" not in words(plots_of("toy")["speedup"])


def test_a_heat_map_is_wide_enough_for_the_name_of_its_step(tmp_path):
    truth = {"SPHINCS+-SHA2-128f-simple": costs({"keygen": 2, "encaps": 4})}
    view = view_of(analyse(simulated_run(tmp_path, truth, **SMALL)))
    with style.styled(), labelled(labels_of(view.analysis)):
        (plot,) = effect_sizes(view)
        assert "AVX2 over Portable C at -O3" in words(plot)


def test_each_histogram_peaks_at_its_own_cost_in_its_own_row(plots_of):
    axes = plots_of("ml_kem")["distributions"].figure.axes[1]
    peaks = {}
    for histogram in axes.collections[1:]:  # after the stripes
        cost, top = min(histogram.get_paths()[0].vertices, key=lambda corner: corner[1])
        peaks[round(top), style.PALETTE.index(to_hex(histogram.get_facecolor()[0]))] = cost
    truth = {(0, 0): 60_000, (0, 1): 15_000, (1, 0): 90_000, (1, 1): 22_500}
    assert peaks == pytest.approx(truth, rel=0.05)


def test_bars_have_their_own_lengths_and_caveats(tmp_path):
    folder = simulated_run(tmp_path, {"toy": costs(KEM)}, **SMALL)
    analysis = analysed_with(
        folder, noisy=lambda *arm: arm[1] == "encaps", bound=lambda *arm: arm[1] == "decaps"
    )
    with style.styled():
        (plot,) = end_to_end_speedups(view_of(analysis))
    bars = sorted(plot.figure.axes[0].patches, key=lambda bar: bar.get_y())
    assert [bar.get_width() for bar in bars] == pytest.approx([5, 6, 7], rel=0.02)
    assert [to_hex(bar.get_facecolor()) == "#ffffff" for bar in bars] == [False, True, True]
    assert [bool(bar.get_hatch()) for bar in bars] == [False, False, True]


def test_a_heat_map_has_each_value_in_its_own_cell(plots_of):
    axes = plots_of("two_machines")["cliffs-delta"].figure.axes[0]
    cases, operations = (
        [label.get_text() for label in axis.get_ticklabels()] for axis in (axes.yaxis, axes.xaxis)
    )
    slower = [text.get_position() for text in axes.texts if text.get_text() == "\N{MINUS SIGN}1.00"]
    assert [(cases[int(y)], operations[int(x)]) for x, y in slower] == [
        ("ML-KEM-512, n2", "Encapsulation")
    ]


def test_a_breakdown_stacks_its_parts_in_the_order_and_colours_of_its_legend():
    shares = {"ntt": 0.5, "basemul": 0.2, "gen_a": 0.1}
    build = {"case": "toy", "variant": "ref", "operation": "encaps", "less": ""}
    rows = pd.DataFrame({"part": list(shares), "share": list(shares.values())} | build)
    with style.styled():
        plot = breakdown_figure._draw("breakdown", rows.assign(unit="cycles", quality="ok"), "")
    (legend,) = plot.figure.legends
    parts = {
        key.get_facecolor(): text.get_text()
        for key, text in zip(legend.legend_handles, legend.get_texts(), strict=True)
    }
    bars = plot.figure.axes[0].patches
    ends = {parts[bar.get_facecolor()]: bar.get_x() + bar.get_width() for bar in bars}
    assert ends == pytest.approx({"ntt": 0.5, "basemul": 0.7, "gen_a": 0.8})
