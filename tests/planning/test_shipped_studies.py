"""The studies that we ship, planned against the real catalogue."""

import pytest

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.util.places import ROOT

CATALOGUE = Catalogue(ROOT)


def planned(name):
    file = CATALOGUE.study_file(name)
    return make_plan(CATALOGUE, load_study(CATALOGUE, (file, read_mapping(file)), name), file).run


def compiled(run):
    variants = {scheme.name: [] for scheme in run.schemes}
    for entry in run.builds:
        variants[entry.scheme] += [] if entry.lacking else [entry.variant]
    return variants


@pytest.mark.parametrize(("study", "kind"), [("survey", "kem"), ("signatures", "signature")])
def test_a_survey_builds_one_set_of_every_family(study, kind):
    run = planned(study)
    families = {s.manifest.family for s in CATALOGUE.schemes.values() if s.manifest.kind == kind}
    assert sorted(scheme.family for scheme in run.schemes) == sorted(families - {"P-384"})
    assert all(compiled(run).values())
    assert all(len(scheme.operations) == 3 and not scheme.lacks for scheme in run.schemes)


def test_the_budgets_of_the_survey_leave_half_of_twenty_minutes_for_building():
    study = planned("survey").study
    assert len(study.schemes) * study.jobs * study.budget <= 600


def test_kpqc_builds_each_scheme_at_both_levels():
    assert {tuple(variants) for variants in compiled(planned("kpqc")).values()} == {
        ("refo2", "ref")
    }


def test_mldsa_has_the_variants_of_the_simd_study():
    run = planned("mldsa")
    assert run.study.schemes == ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
    assert run.study.variants == planned("simd").study.variants
    assert "ntt" in run.study.operations
