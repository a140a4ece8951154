"""What the paper says of code placement."""

import pytest

from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.outline import outline
from support.simulated import METHOD, Noise, simulated_run

TRUTH = {"K": {"encaps": {"ref": 90_000, "avx2": 45_000}}}


def section(folder):
    [own] = (own for own in outline(view_of(analyse(folder))) if own.heading == "Code placement")
    return own


def test_a_run_with_one_link_says_so_in_one_sentence(tmp_path):
    [text] = section(simulated_run(tmp_path, TRUTH, jobs=1)).blocks
    assert "linked only once" in text and text.count(".") == 1


@pytest.mark.parametrize(
    ("focus", "part", "blocks"), [([], "appendix", 1), (["placement"], "results", 2)]
)
def test_layouts_are_a_paragraph_of_the_appendix_unless_in_focus(tmp_path, focus, part, blocks):
    method = METHOD.model_copy(update={"layouts": 16, "block": 4})
    noise = Noise(layouts=16, placement=0.02)
    folder = simulated_run(tmp_path, TRUTH, jobs=1, processes=32, noise=noise, method=method)
    run = folder.record()
    study = run.study.model_copy(update={"focus": focus})
    run.model_copy(update={"method": method, "study": study}).save(folder.record_file)
    found = section(folder)
    assert (found.part, len(found.blocks)) == (part, blocks)
    assert "linked in 16 ways" in found.blocks[0]
