"""The paper credits a step only with a gain that is clear."""

import re

from pqcycles.features.speedup.report.sections import comparisons
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from support.shapes import SMALL, costs
from support.simulated import simulated_run


def answer(analysis):
    return next(comparisons(view_of(analysis))).blocks[0]


def test_an_unclear_gain_is_not_credited(tmp_path):
    truth = costs({"basemul": 40, "ntt": 30, "encaps": 5}, 1, {"refnv": 1})
    truth["basemul"]["refnv"] *= 1.4
    folder = simulated_run(tmp_path, {"A-512": truth}, **SMALL)
    analysis = analyse(folder)
    assert "auto-vectorisation reaches 10% in only 1 of 3 operations: basemul" in answer(analysis)

    analysis = analyse(folder)  # anew, as a view is kept
    factors = analysis.tables["factors"]
    doubted = (factors["operation"] == "basemul") & (factors["factor"] == "auto-vectorisation")
    factors.loc[doubted, "verdict"] = "unclear"
    unclear = r"vectorisation is unclear in basemul \S+ Elsewhere it averages below"
    assert re.search(unclear, answer(analysis))
