"""Which operations vary, and how their tails are computed and shown."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcycles.report.document import Table
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.outline import outline
from pqcycles.stats.quantiles import stabilised_median
from support.shapes import KEM, SIGNATURE, SMALL, costs
from support.simulated import simulated_run


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=40))
def test_the_stabilised_median_is_supercops(samples):
    repeated, count = np.sort(np.repeat(samples, 8)), len(samples)
    assert stabilised_median(samples) == pytest.approx(repeated[3 * count : 5 * count].mean())


def tails_in_the_paper(analysis):
    blocks = (block for section in outline(view_of(analysis)) for block in section.blocks)
    return [block for block in blocks if isinstance(block, Table) and block.name == "tails"]


def test_a_scheme_with_a_varying_operation_shows_the_tail_of_every_end_to_end_one(tmp_path):
    truth = {"tailed": costs({"ntt": 9, "sign": 4, "verify": 2}), "steady": costs(SIGNATURE)}
    schemes = {"tailed": {"varies": ["keygen"]}, "steady": {"varies": []}}
    (table,) = tails_in_the_paper(analyse(simulated_run(tmp_path, truth, schemes=schemes, **SMALL)))
    assert [column.heading for column in table.columns[3:7]] == ["Median", "Mean", "p90", "p99"]
    assert [row[:2] for row in table.rows[::2]] == [["tailed", "sign"], ["", "verify"]]
    median, _, p90, p99 = (float(cell.replace(",", "")) for cell in table.rows[0][3:7])
    assert median == pytest.approx(40_000, rel=0.02) and median < p90 < p99


def test_nothing_that_varies_gives_no_table_of_tails(tmp_path):
    assert not tails_in_the_paper(analyse(simulated_run(tmp_path, {"toy": costs(KEM)}, **SMALL)))
