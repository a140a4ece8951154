"""A real run of a scheme whose instructions, calls and loops are known, on three architectures."""

import re
import shutil

import pytest
from pypdf import PdfReader

import pqcycles
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from support.known import KERNEL, KNOWN

pytestmark = [pytest.mark.slow, pytest.mark.alone]

VARIANTS = ["refo0", "ref", "refsve", "refrvv"]


def rows(project, table, **wanted):
    return [row for row in project.table(table) if wanted.items() <= row.items()]


def line_of(comment):
    lines = (KNOWN / "known.c").read_text().splitlines()
    return str(1 + next(n for n, line in enumerate(lines) if f"/* {comment} */" in line))


@pytest.mark.parametrize("variant", VARIANTS[1:])
def test_assembly_of_known_length_is_counted_exactly(known, variant):
    [row] = rows(known, "instructions", operation="kernel", variant=variant)
    jump_to_it = 1
    assert row["instructions"] == row["least"] == row["most"] == str(KERNEL + jump_to_it)
    assert (row["vector_instructions"], row["outside_share"]) == ("100", "0")


def test_emulated_builds_are_labelled_and_have_no_cycles(known):
    seen = {
        (row["variant"], row["architecture"], row["emulated"], row["vector_bits"])
        for row in known.table("instructions")
    }
    assert seen == {
        ("refo0", "x86_64", "false", ""),
        ("ref", "x86_64", "false", ""),
        ("refsve", "aarch64", "true", "256"),
        ("refrvv", "riscv64", "true", "256"),
    }
    assert {row["cycles"] + row["ipc"] for row in rows(known, "instructions", emulated="true")} == {
        ""
    }
    assert {row["cost"] + row["share"] for row in rows(known, "breakdown", emulated="true")} == {""}
    assert {row["variant"] for row in known.table("speedup_split")} == {"ref"}


def test_more_inputs_are_counted_where_they_differ(known):
    counted = {row["operation"]: row for row in rows(known, "instructions", variant="ref")}
    assert (counted["encaps"]["inputs"], counted["keygen"]["inputs"]) == ("9", "255")
    least, most = (int(counted["keygen"][end]) for end in ("least", "most"))
    assert most - least == pytest.approx(7 * KERNEL, abs=50)


@pytest.mark.parametrize("variant", VARIANTS)
def test_calls_are_measured_through_tail_calls_and_recursion(known, variant):
    def parts(operation):
        found = rows(known, "breakdown", operation=operation, variant=variant)
        return {row["part"]: (row["calls"], row["less"]) for row in found}

    # It also calls repeat, but not with the arguments that were timed.
    unexplained = {"(unexplained)": ("", "")}
    assert parts("encaps") == {"kernel": ("3", ""), "twice": ("1", "kernel")} | unexplained
    assert parts("decaps") == {"kernel": ("4", "")} | unexplained
    [kernel] = rows(known, "breakdown", operation="decaps", variant=variant, part="kernel")
    assert kernel["instructions"] == str(4 * KERNEL)


def test_parts_add_up_and_factors_multiply(known):
    run = pqcycles.open_run(known.out)
    keys = ["variant", "operation"]
    timed, parts = run.table("summary").set_index(keys), run.table("breakdown").groupby(keys)
    assert parts["instruction_share"].sum().tolist() == pytest.approx([1] * len(parts))
    costs = timed["mean"].where(timed["varies"], timed["median"])
    encaps = parts.get_group(("ref", "encaps")).set_index("part")["cost"]
    if timed["upper_bound"].any():
        pytest.skip("the machine was never quiet, and an upper bound has no parts")
    assert encaps["kernel"] == pytest.approx(3 * costs["ref", "kernel"])
    assert encaps["twice"] == pytest.approx(costs["ref", "twice"] - 2 * costs["ref", "kernel"])
    assert encaps.sum() == pytest.approx(costs["ref", "encaps"])

    split = run.table("speedup_split").set_index("operation").loc["loops"]
    assert (
        split["instruction_ratio"] == split["baseline_instructions"] / split["variant_instructions"]
    )
    if set(timed["unit"]) == {"cycles"}:
        assert split["variant_ipc"] == split["variant_instructions"] / costs["ref", "loops"]
        assert split["ipc_ratio"] == pytest.approx(split["variant_ipc"] / split["baseline_ipc"])
        assert split["instruction_ratio"] * split["ipc_ratio"] == pytest.approx(split["speedup"])


@pytest.mark.parametrize("variant", VARIANTS[1:])
def test_hot_loops_have_their_lines_and_remarks(known, variant):
    loops = {r["line"]: r for r in rows(known, "hot_loops", operation="loops", variant=variant)}
    independent, dependent = loops[line_of("independent")], loops[line_of("dependent")]
    assert independent["file"] == dependent["file"] == "known.c"
    vectorised = re.compile("loop vectorized using|vectorized loop")
    assert vectorised.match(independent["remarks"])
    assert dependent["remarks"] and not vectorised.search(dependent["remarks"])
    assert float(independent["vector_share"]) > 0.3 and dependent["vector_share"] == "0"
    [loop] = rows(known, "hot_loops", operation="kernel", variant=variant)
    assert (loop["instructions"], loop["vector_share"], loop["remarks"]) == ("500", "0.2", "")


def paper_text(project):
    pages = PdfReader(project.out / "paper.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_the_paper_has_its_sections_and_figures(known):
    text = paper_text(known)
    for heading in ("hot loops", "Other instruction sets"):
        assert heading in text
    assert "aarch64, 256-bit vectors, emulated" in text
    assert (known.out / "figures/architectures.1.svg").is_file()


def test_the_paper_shows_the_parts_and_the_factors(known):
    if any(row["upper_bound"] == "true" for row in known.table("summary")):
        pytest.skip("the machine was never quiet, and an upper bound has neither parts nor an IPC")
    figures = {path.stem for path in known.out.glob("figures/*.svg")}
    assert "Where the time goes" in paper_text(known) and "breakdown.kem" in figures
    assert ("speedup_split" in figures) == (known.table("summary")[0]["unit"] == "cycles")


def test_without_cycles_there_is_no_ipc(known, tmp_path):
    shutil.copytree(known.out, tmp_path / "run", symlinks=True)
    for record in tmp_path.glob("run/raw/*/job.json"):
        record.write_text(record.read_text().replace('"unit": "cycles"', '"unit": "ticks"'))
    tables = analyse(RunFolder(tmp_path / "run")).tables
    assert tables["instructions"][["cycles", "ipc"]].isna().all(axis=None)
    assert tables["speedup_split"]["ipc_ratio"].isna().all()
    assert tables["speedup_split"]["instruction_ratio"].notna().all()


def test_damaged_counts_are_refused(known, tmp_path):
    shutil.copytree(known.out, tmp_path / "run", symlinks=True)
    [counts] = tmp_path.glob("run/raw/*/inputs.parquet")
    counts.write_bytes(counts.read_bytes()[:-1])
    with pytest.raises(BadInput, match=r"inputs\.parquet"):
        analyse(RunFolder(tmp_path / "run"))
