"""A changed study adds what is new, and sets aside what can no longer be compared."""

import pytest

from pqcycles.model.runfolder.folder import RunFolder

pytestmark = pytest.mark.slow


def added_by_a_run(site):
    before, names = site.raw_files(), {job["name"] for job in site.jobs()}
    site.measure()
    assert before.items() <= site.raw_files().items()
    new = (job for job in site.jobs() if job["name"] not in names)
    return sorted((job["scheme"], job["number"], *job["operations"]) for job in new)


def test_only_what_is_new_is_measured(site):
    site.add_toy("Other", "TOY_WORK=500")
    site.study()
    assert added_by_a_run(site) == [("Toy", 1, "encaps")]

    site.study(schemes=["Toy", "Other"], operations=["encaps", "keygen"], jobs=2, budget="0.3s")
    assert added_by_a_run(site) == [
        ("Other", 1, "encaps", "keygen"),
        ("Other", 2, "encaps", "keygen"),
        ("Toy", 1, "keygen"),
        ("Toy", 2, "encaps", "keygen"),
    ]
    assert not site.set_aside()


def test_changed_flags_or_source_set_samples_aside_until_changed_back(site):
    site.study(variants=["ref"])
    site.measure()
    [original] = site.jobs()

    site.add_toy("Toy", "TOY_WORK=500")
    assert added_by_a_run(site) == [("Toy", 1, "encaps")]
    assert site.set_aside() == [("Toy", "the flags changed")]

    site.add_toy("Toy")
    source = site.path / "toy/toy.c"
    text = source.read_text()
    source.write_text(text.replace("TOY_WORK 2000", "TOY_WORK 900"))
    assert added_by_a_run(site) == [("Toy", 1, "encaps")]
    assert ("Toy", "the source changed") in site.set_aside()

    source.write_text(text)
    printed = site.run()
    assert "nothing is left to measure" in printed and len(site.jobs()) == 3
    assert "set aside, since the flags changed" in " ".join(printed.split())
    assert [row["job"] for row in site.table("jobs") if row["used"] == "true"] == [original["name"]]


def test_an_edit_to_the_harness_sets_samples_aside_only_if_its_machine_code_changes(site):
    def edit(name, old, new):
        file = harness / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    harness = site.own_checkout() / "workflow/harness"
    site.write(harness / "extra.c", "int spare(int number) { return number + 1; }\n")
    site.study(variants=["ref"])
    site.measure()
    [original] = site.jobs()

    edit("extra.c", "int spare(", "/* A comment. */\nint renamed(")
    edit("adapter/adapter.c", "pqc_seal", "pqc_renamed")
    edit("adapter/scheme.h", "#include <stddef.h>", "/* A comment. */\n#include <stddef.h>")
    assert "nothing is left to measure" in site.measure()
    assert site.jobs() == [original] and not site.set_aside()
    assert RunFolder(site.out).record().method.harness != original["method"]["harness"]

    edit("extra.c", "number + 1", "number + 2")
    assert added_by_a_run(site) == [("Toy", 1, "encaps")]
    assert site.set_aside() == [("Toy", "the harness changed")]

    edit("adapter/randombytes.c", "return 0;", "return !out;")
    assert added_by_a_run(site) == [("Toy", 1, "encaps")]
    assert site.set_aside() == [("Toy", "the harness changed")] * 2
