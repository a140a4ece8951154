"""What a diff concludes from a simulated run, and how it reads revisions."""

import subprocess
from dataclasses import replace

import pytest

from pqcycles.diff.identity import Identity
from pqcycles.diff.leaks import Finding
from pqcycles.diff.result import compared_versions
from pqcycles.diff.revisions import copy_revision
from pqcycles.diff.summary import summary
from pqcycles.exchange.compare.regression import Check
from pqcycles.results.analyse import analyse
from support.simulated import Noise, simulated_run


@pytest.mark.parametrize(
    ("cost", "noise", "check", "word", "fails"),
    [
        (1.05, 0.002, None, "Slower", False),
        (0.95, 0.002, None, "Faster", False),
        (1, 0.002, None, "Unchanged", False),
        (1, 0.03, None, "Inconclusive", False),
        (1.02, 0.002, Check(0.01), "Failed", True),
        (1.02, 0.002, Check(0.05), "Passed", False),
        (1.01, 0.002, Check(0.01), "Inconclusive", False),
        (1.01, 0.002, Check(0.01, fail_unclear=True), "Inconclusive", True),
    ],
)
def test_the_first_word_and_the_exit_status(tmp_path, cost, noise, check, word, fails):
    truth = {"K": {"encaps": {"ref@base": 90_000, "ref@new": 90_000 * cost}}}
    analysis = analyse(simulated_run(tmp_path, truth, jobs=1, noise=Noise(process=noise)))
    result = compared_versions(analysis, Identity(), {"base": "a", "new": "b"}, check)
    assert summary(result, Identity()).startswith(word) and result.failed == fails
    assert result.is_unclear == (word == "Inconclusive")
    [row] = result.ratios
    assert row["ratio"] == pytest.approx(row["baseline_cost"] / row["other_cost"])


@pytest.mark.parametrize(
    ("doubt", "start"),
    [
        (
            {"suspected": [Finding("K ref", "division", "f", ["sig.c:27"], ["sign"])]},
            "Suspected: 1 new suspected timing leak. A secret reaches a division in f, at sig.c:27.",
        ),
        ({"unchecked": ["K ref"]}, "Inconclusive"),
        ({"uncompared": ["K avx2"]}, "Inconclusive"),
    ],
)
def test_a_doubt_is_never_a_pass(tmp_path, doubt, start):
    truth = {"K": {"encaps": {"ref@base": 90_000, "ref@new": 90_000}}}
    analysis = analyse(simulated_run(tmp_path, truth, jobs=1, noise=Noise(process=0.002)))
    check = Check(0.05, fail_unclear=True)
    clean = compared_versions(analysis, Identity(), {"base": "a", "new": "b"}, check)
    assert summary(clean, Identity()).startswith("Passed") and not clean.failed
    doubtful = replace(clean, **doubt)
    assert summary(doubtful, Identity()).startswith(start) and doubtful.failed


def test_a_revision_has_its_links_submodules_and_files_that_an_export_would_lack(tmp_path):
    def commit(folder, files, *more):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        git = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for command in (["init"], *more, ["add", "."], ["commit", "-m", "a"]):
            subprocess.run(
                [*git, "-c", "protocol.file.allow=always", *command],
                check=True,
                capture_output=True,
            )

    commit(tmp_path / "library", {"hash.c": "hash"})
    (kem := tmp_path / "top" / "kem").mkdir(parents=True)
    (kem / "shared.c").symlink_to("../common/shared.c")
    files = {"kem/a.c": "old", "common/shared.c": "old", ".gitattributes": "a.c export-ignore"}
    commit(kem.parent, files, ["submodule", "add", tmp_path / "library", "kem/library"])
    for name in ("a.c", "shared.c", "library/hash.c"):
        (kem / name).write_text("new")

    copy = copy_revision(kem, "HEAD", tmp_path / "copy")
    assert [(copy / name).read_text() for name in ("a.c", "shared.c", "library/hash.c")] == [
        "old",
        "old",
        "hash",
    ]
