"""One run of many faulty schemes. Each has a sound `ref` and a faulty `other`."""

import pytest
import yaml

import pqcycles
from support.project import ONLY_MEASURE, Project

pytestmark = pytest.mark.slow

FAULTS = {
    "WRONG": ("wrong", "decaps"),
    "CRASH": ("crashed", "SIGSEGV"),
    "HANG": ("timeout", "did not finish"),
    "STACK": ("crashed", "SIGSEGV"),
    "EXIT": ("crashed", "exit"),
    "OVERRUN": ("wrong", "past"),
}
# By scheme: the keys of the faulty implementation, its status, and words of its reason.
EXPECTED = {
    **{f"Gate-{f}": ({"defines": [f"FAULT_{f}"]}, *outcome) for f, outcome in FAULTS.items()},
    **{
        f"Timed-{f}": ({"defines": [f"FAULT_{f}", "FAULT_WHEN_TIMED"]}, *outcome)
        for f, outcome in FAULTS.items()
    },
    "Signalled": ({"defines": ["FAULT_SIGNAL"]}, "crashed", "died of signal 40"),
    "Gate-PRINT": ({"defines": ["FAULT_PRINT"]}, "ok", "it prints"),
    "Timed-PRINT": ({"defines": ["FAULT_PRINT", "FAULT_WHEN_TIMED"]}, "ok", "prints"),
    "Uncompiled": ({"defines": ["FAULT_COMPILE"]}, "build-failed", "planted"),
    "Disagreeing": ({"defines": ["FAULT_OTHER_KEYS"]}, "wrong", "differ from those of ref"),
    "Malleable": ({"defines": ["FAULT_MALLEABLE"]}, "wrong", "does not notice a change"),
    "Demanding": ({"requires": ["avx1024"]}, "unsupported", "lacks avx1024"),
}
OPERATIONS = {"keygen", "encaps", "decaps"}


def edit(path, change):
    manifest = yaml.safe_load(path.read_text())
    change(manifest)
    path.write_text(yaml.safe_dump(manifest))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("faults"))
    for name, (keys, _, _) in EXPECTED.items():
        edit(
            project.add_toy(name),
            lambda m, keys=keys: m["implementations"].update(
                other=m["implementations"]["ref"] | keys
            ),
        )
    edit(
        project.add_toy("Misanswered"),
        lambda m: m["sets"]["Misanswered"].update(known_answer="a" * 64),
    )
    project.write(
        "config/variants.yaml", {"variants": {"other": {"implementation": "other", "flags": "-O2"}}}
    )
    project.study(
        schemes=[*EXPECTED, "Misanswered", "Toy"],
        variants=["ref", "other"],
        budget="0.2s",
        timeout="2s",
    )
    project.printed = project.run(*ONLY_MEASURE)
    opened = pqcycles.open_run(project.out)
    project.builds = opened.table("builds").set_index(["scheme", "variant"])
    project.summary = opened.table("summary")
    return project


def timed(run, scheme, variant):
    rows = run.summary.query("scheme == @scheme and variant == @variant and samples > 0")
    return set(rows["operation"])


def log(run, scheme):
    """All that the run folder keeps in the records of the faulty build."""
    paths = list((run.out / "builds" / scheme).glob("other-*"))
    assert paths
    return "".join(path.read_text() for path in paths)


@pytest.mark.parametrize("scheme", EXPECTED)
def test_a_faulty_build_gets_its_row_and_no_times(run, scheme):
    _, status, words = EXPECTED[scheme]
    row = run.builds.loc[scheme, "other"]
    assert row["status"] == status, row["reason"]
    assert words in row["reason"]
    assert words in log(run, scheme)
    if status != "ok":
        assert ("while it was timed" in row["reason"]) == scheme.startswith("Timed")
    assert timed(run, scheme, "other") == (OPERATIONS if status == "ok" else set())


@pytest.mark.parametrize("scheme", [*EXPECTED, "Toy"])
def test_a_sound_build_keeps_its_samples(run, scheme):
    assert run.builds.loc[scheme, "ref"]["status"] == "ok"
    assert timed(run, scheme, "ref") == OPERATIONS


def test_a_wrong_known_answer_is_not_timed(run):
    row = run.builds.loc["Misanswered", "ref"]
    assert row["status"] == "wrong"
    assert "known-answer" in row["reason"]
    assert not timed(run, "Misanswered", "ref")


def test_the_compiler_s_words_are_in_the_log(run):
    assert "#error" in log(run, "Uncompiled")


def test_what_a_scheme_prints_goes_to_its_log_alone(run):
    assert "wrong said the scheme" in log(run, "Gate-PRINT")
    assert "wrong said the scheme" not in run.printed
