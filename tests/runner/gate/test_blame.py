"""When builds disagree, the right one is refused."""

from types import SimpleNamespace

import pytest

from pqcycles.runner.blame import Judge
from pqcycles.runner.gate.agreement import require_agreement
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Answer, Fault

MISMATCH = Answer([], Fault(0, "wrong", "encaps gave another output for the same input"), "", 0, 0)


def build(variant, trips="ab", inner=None):
    findings = SimpleNamespace(
        sizes=1, repeatable=True, trips=list(trips), tampered=[], inner=inner
    )
    return Candidate(
        SimpleNamespace(variant=variant, compiler="gcc"),
        SimpleNamespace(output_group="", is_reference=False),
        None,
        findings=findings,
    )


def refused(builds):
    return [candidate.entry.variant for candidate in builds if candidate.status != "ok"]


@pytest.mark.parametrize(
    ("builds", "expected"),
    [
        ([("refo0", "ab"), ("refnv", "abcd"), ("ref", "abcd"), ("avx2", "abcX")], ["avx2"]),
        ([("refo0", "Xb"), ("ref", "abcd"), ("avx2", "abcd")], ["refo0"]),
        ([("native", "ab"), ("ref", "ab", "x"), ("avx2", "ab", "y")], ["avx2"]),
        ([("ref", "ab", "x"), ("avx2", "abcd", "x")], []),
    ],
)
def test_the_gate_compares_every_output_that_two_builds_have(builds, expected):
    candidates = [build(*fields) for fields in builds]
    require_agreement(candidates)
    assert refused(candidates) == expected


def test_the_maker_of_the_keys_is_refused_when_two_builds_contradict_it():
    refo0, ref, avx2 = builds = [build(name) for name in ("refo0", "ref", "avx2")]
    judge = Judge()
    judge.blame(refo0, avx2, builds, MISMATCH, process=7)
    assert refused(builds) == ["refo0"]
    judge.blame(ref, avx2, builds, MISMATCH, process=7)
    assert refused(builds) == ["avx2"]


def test_two_builds_that_contradict_each_other_are_both_refused():
    builds = [build("ref"), build("avx2")]
    Judge().blame(*builds, builds, MISMATCH, process=0)
    assert refused(builds) == ["ref", "avx2"] and "against ref" in builds[1].reason
