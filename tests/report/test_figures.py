import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.text import Text

from pqcycles.features.diagnostics.report.figure import diagnostics
from pqcycles.features.speedup.report import FIGURES
from pqcycles.features.speedup.report.effect_figure import effect_sizes
from pqcycles.report import style
from pqcycles.report.naming import naming_of
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from support.legibility import require_legible
from support.shapes import SHAPES, SMALL, costs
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
        return {plot.name: plot for draw in (*FIGURES, diagnostics) for plot in draw(view)}

    with style.styled():
        yield draw_all


def words(plot):
    return " ".join(" ".join(text.get_text() for text in plot.figure.findobj(Text)).split())


def dots(axes):
    found = [c.get_offsets() for c in axes.collections if isinstance(c, PathCollection)]
    labels = [label.get_text() for label in axes.get_yticklabels()]
    return [{labels[round(y)]: x for x, y in offsets} for offsets in found]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_run_gets_the_figures_that_it_supports_and_all_are_legible(plots_of, shape):
    plots = plots_of(shape)
    assert {name.partition(".")[0] for name in plots} == EXPECTED[shape]
    for plot in plots.values():
        figure = plot.figure
        assert figure.get_figwidth() in (style.current().column, style.current().page)
        assert figure.get_figheight() <= style.current().tallest
        assert "is better" in words(plot) or "is best" in words(plot)
        require_legible(plot)


def test_dots_are_at_the_true_speedups_of_each_machine(plots_of):
    plot = plots_of("two_machines")["speedup"]
    assert dots(plot.figure.axes[0]) == [
        pytest.approx({"ntt": 30, "encaps": 6}, rel=0.02),
        pytest.approx({"ntt": 15, "encaps": 0.5}, rel=0.02),
    ]
    assert "Speedup of avx2 over ref (ratio of median cycles)" in words(plot)


def test_stages_are_cumulative_and_distributions_are_of_the_featured_operations(plots_of):
    plots = plots_of("ml_kem")
    stages = dots(plots["stages"].figure.axes[0])
    assert [stage["ntt"] for stage in stages] == pytest.approx([3, 3, 90], rel=0.02)
    titles = [axes.get_title() for axes in plots["distributions"].figure.axes]
    assert titles == ["invntt", "gen_a", "noise_eta1"]


def test_the_published_comparison_names_both_machines_and_keeps_its_direction(plots_of):
    plot = plots_of("reversed_variants")["published.neuwirth"]
    assert dots(plot.figure.axes[0]) == [pytest.approx({"ntt": 30}, rel=0.02)]
    assert np.asarray(plot.figure.axes[0].lines[0].get_xdata()).tolist() == [35.5]
    assert "Xeon Platinum 8268" in words(plot)
    assert "Simulated processor" in words(plot)


def test_costs_in_different_units_never_share_an_axis(plots_of):
    plots = plots_of("two_units")
    assert "Cycles per call" in words(plots["distributions.1-n1"])
    assert "Ticks per call" in words(plots["distributions.2-n2"])


def test_an_operation_whose_cost_varies_is_drawn_with_its_mean(plots_of):
    plot = plots_of("ml_dsa")["distributions"]
    assert [axes.get_title() for axes in plot.figure.axes] == ["invntt", "expand_a", "sign"]
    means = [[line.get_marker() for line in axes.lines].count("D") for axes in plot.figure.axes]
    assert means == [0, 0, 4]


def test_every_figure_of_a_noisy_run_says_so(plots_of):
    assert all("noisy" in words(plot) for plot in plots_of("noisy").values())
    assert "noisy" not in words(plots_of("toy")["speedup"])


def test_a_heat_map_is_wide_enough_for_the_name_of_its_step(tmp_path):
    truth = {"SPHINCS+-SHA2-128f-simple": costs({"keygen": 2, "encaps": 4})}
    view = view_of(analyse(simulated_run(tmp_path, truth, **SMALL)))
    with style.styled(naming=naming_of(view.analysis.run)):
        (plot,) = effect_sizes(view)
        assert "AVX2 over Portable C, -O3" in words(plot)
