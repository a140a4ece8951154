"""The gap and the sweep, on simulated samples whose truth is known."""

import numpy as np
import pytest

from pqcycles.features.compilers.report import REPORT as COMPILERS
from pqcycles.model.runfolder import records
from pqcycles.report import style
from pqcycles.report.view import leading_compiler, view_of
from pqcycles.results.analyse import analyse
from support import simulated
from support.doubts import analysed_with
from support.reports import made

WHY = {
    "ntt": {"ref": 8000, "refavx2": 6000, "reflto": 2000, "avx2": 500},
    "gen_a": {"ref": 1000, "refavx2": 1000, "reflto": 1100, "avx2": 500},
    "encaps": {"ref": 1000, "refavx2": 1000, "reflto": 900, "avx2": 1000},
}


def simulated_run(path, truth):
    """As support's, but each variant has its own code, and VARIANT@COMPILER names a compiler."""

    def names(label):
        return (*label.split("@"), simulated.COMPILER)[:2]

    def arm(variant, compiler, copy_of, *rest):
        own, compiler = names(variant)[0], names(copy_of or variant)[1]
        return label(own, compiler, copy_of and names(copy_of)[0], *rest)

    def run_record(*arguments):
        run = record(*arguments)
        builds = [
            entry.model_copy(
                update=dict(zip(("variant", "compiler"), names(entry.variant), strict=True))
            )
            for entry in run.builds
        ]
        builds = [b.model_copy(update={"implementation": b.variant[:3]}) for b in builds]
        plain = {name: {"op": {b.variant: 1 for b in builds}} for name in truth}
        study = {
            "variants": list(dict.fromkeys(b.variant for b in builds)),
            "compilers": list(dict.fromkeys(b.compiler for b in builds)),
        }
        variants = record(plain, *arguments[1:]).variants
        return run.model_copy(
            update={
                "builds": builds,
                "variants": variants,
                "study": run.study.model_copy(update=study),
            }
        )

    label, record = simulated.ArmLabel, simulated._run_record
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulated, "ArmLabel", arm)
        patch.setattr(simulated, "_run_record", run_record)
        folder = simulated.simulated_run(path, truth)
    for entry in folder.record().builds:
        build = records.BuildRecord.read(folder.build_file(entry))
        compiler = build.compiler.model_copy(update={"name": entry.compiler})
        build.model_copy(update={"compiler": compiler}).save(folder.build_file(entry))
    return folder


def text_of(analysis):
    [section] = made(COMPILERS.sections, analysis)
    blocks = [getattr(block, "items", [block]) for block in section.blocks]
    return section.heading, " ".join(
        text for block in blocks for text in block if isinstance(text, str)
    )


@pytest.fixture(scope="module")
def why(tmp_path_factory):
    return analyse(simulated_run(tmp_path_factory.mktemp("why"), {"K": WHY}))


def test_the_gap_is_split_into_what_flags_give_and_the_rest(why):
    gap = why.tables["gap"].set_index("operation")
    ntt = gap.loc["ntt"]
    assert list(ntt[["baseline", "through", "variant"]]) == ["ref", "reflto", "avx2"]
    assert list(ntt[["gap", "by_flags", "remaining"]]) == pytest.approx([16, 4, 4], rel=0.01)
    assert ntt["ci_low"] < 6000 / 7500 < ntt["ci_high"] < ntt["ci_low"] + 0.02
    assert ntt["share_of_logarithm"] == pytest.approx(0.5, abs=0.01)
    assert gap.loc["gen_a", "share_of_saving"] == pytest.approx(-0.2, abs=0.02)
    assert gap.loc["encaps", ["share_of_saving", "ci_low", "share_of_logarithm"]].isna().all()
    factors = why.tables["factors"].query("operation == 'ntt'")["factor"]
    assert list(factors) == [
        "wider instructions",
        "link-time optimisation",
        "hand-written code",
        "total",
    ]


def test_the_gap_has_its_figure_and_its_words(why):
    heading, text = text_of(why)
    assert heading == "What the gap is made of"
    assert "to 80% (K ntt)" in text and "more than half in 1 of 2 comparisons" in text
    with style.styled():
        [plot] = made(COMPILERS.figures, why)
    ntt = [bar for bar in plot.figure.axes[0].patches if abs(bar.get_y()) < 0.5]
    ends = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in ntt]
    assert np.allclose(ends, [(1, 0.75), (0.75, 0.25), (0.25, 0.0625)], atol=0.01)


def test_a_gap_through_an_upper_bound_has_no_share(tmp_path):
    folder = simulated_run(tmp_path, {"K": WHY})
    analysis = analysed_with(folder, bound=lambda *arm: arm[1:] == ("ntt", "reflto"))
    ntt = analysis.tables["gap"].set_index("operation").loc["ntt"]
    assert (ntt["upper_bound"], ntt["verdict"]) == (True, "unclear")
    assert ntt[["share_of_saving", "ci_low", "share_of_logarithm"]].isna().all()
    _, text = text_of(analysis)
    assert "(K ntt)" not in text and "leaves out 1 comparison" in text


def test_a_sweep_shows_each_release_in_order_and_compares_it_with_the_first(tmp_path):
    gains = {"gcc-12.4.0": 2, "gcc-9.5.0": 1, "clang-17.0.6": 4}
    costs = {
        f"{variant}@{compiler}": cost
        for compiler, gain in gains.items()
        for variant, cost in (("refnv", 8000), ("ref", 8000 / gain), ("avx2", 500))
    }
    analysis = analyse(simulated_run(tmp_path, {"K": {"ntt": costs}}))
    rows = analysis.tables["compilers"].set_index(["variant", "compiler"])
    assert set(rows["baseline_compiler"]) == {"gcc-12.4.0"} and len(rows) == 6
    assert list(rows.loc["ref", "verdict"]) == ["slower", "faster"]
    assert list(rows.loc["ref", "speedup"]) == pytest.approx([0.5, 2], rel=0.01)
    assert set(rows.loc["avx2", "verdict"]) == {"same"}

    with style.styled():
        [plot] = made(COMPILERS.figures, analysis)
    for axes, truth in zip(plot.figure.axes, ([1, 2, 4], [16, 8, 4]), strict=True):
        labels = [label.get_text() for label in axes.get_xticklabels()]
        assert labels == ["gcc-9.5.0", "gcc-12.4.0", "clang-17.0.6"]
        assert list(axes.collections[0].get_offsets()[:, 1]) == pytest.approx(truth, rel=0.01)
    heading, text = text_of(analysis)
    assert heading == "Across compilers" and "(gcc-9.5.0) to 4.0" in text


@pytest.mark.parametrize(("releases", "shown"), [(3, 3), (4, 1)])
def test_of_many_compilers_the_first_stands_for_all_in_other_sections(tmp_path, releases, shown):
    names = [f"gcc-{number}" for number in (13, 11, 12, 14)][:releases]
    costs = {f"{v}@{name}": cost for name in names for v, cost in (("ref", 900), ("avx2", 300))}
    analysis = analyse(simulated_run(tmp_path, {"K": {"ntt": costs}}))
    assert list(leading_compiler(view_of(analysis)).main["compiler"]) == names[:shown]
    assert ("show gcc-13 alone" in text_of(analysis)[1]) == (shown == 1)


def test_a_plain_run_gets_nothing(tmp_path):
    truth = {"K": {"ntt": {"refnv": 9000, "ref": 8000, "avx2": 500}}}
    analysis = analyse(simulated_run(tmp_path, truth))
    assert not {"gap", "compilers"} & set(analysis.tables)
    assert not [*made(COMPILERS.figures, analysis), *made(COMPILERS.sections, analysis)]
