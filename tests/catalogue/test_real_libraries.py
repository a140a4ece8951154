"""The libraries, built from their real sources."""

import os
import tomllib
from dataclasses import replace

import pytest
import yaml

from pqcycles.build.commands import ADAPTER, PROJECT, BuildCommands
from pqcycles.build.projects.project import prepare_work
from pqcycles.build.projects.scripts import project_script
from pqcycles.build.projects.tools import CXX, cxx_flags, provide_tool
from pqcycles.build.script import run_build
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.exchange.artifact.offline import unpacked_tools
from pqcycles.features.tls.cases import CLASSICAL
from pqcycles.util.places import ROOT
from support.project import ONLY_TABLES, Project
from support.shipped import CATALOGUE, LIBRARIES, plan_of

pytestmark = pytest.mark.slow

SCHEMES = ["ML-KEM-768", "ML-DSA-65"]
# CI starts with an empty cache, and has time for one library of each kind: prebuilt, CMake and cargo.
BUILT = ["openssl", "aws-lc", "rustcrypto"] if os.environ.get("CI") else LIBRARIES
STUDY = {"schemes": SCHEMES, "variants": ["ref", *BUILT], "compilers": "gcc-13"}
PLAN, BUILDS = plan_of([*SCHEMES, "X25519", CLASSICAL.scheme], LIBRARIES)
BUILDS = [(entry, recipe) for entry, recipe in BUILDS if recipe.own_files]  # those with glue
each_build = pytest.mark.parametrize(
    ("entry", "recipe"), BUILDS, ids=[f"{entry.scheme} {entry.variant}" for entry, _ in BUILDS]
)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("libraries"))
    project.study(**STUDY, operations=["keygen"])
    project.run(*ONLY_TABLES)
    return project


def test_each_agrees_with_the_reference_and_passes_the_known_answers(measured):
    builds = measured.table("builds")
    assert {(row["scheme"], row["variant"]) for row in builds} >= {
        (scheme, library) for scheme in SCHEMES for library in BUILT
    }
    for row in builds:
        assert row["status"] == "ok", row
        assert "known answer" in row["checks"]
        assert row["variant"] == "ref" or "same outputs" in row["checks"], row


def test_each_names_its_version_and_code_and_makes_the_checks_of_fips_203(measured):
    rows = [row for row in measured.table("implementations") if row["variant"] in LIBRARIES]
    assert len(rows) == len(SCHEMES) * len(BUILT)
    assert all(row["version"] and row["code_path"] for row in rows)
    assert all(row["version"] in row["source"] for row in rows if row["variant"] == "openssl")
    made = {
        (row["variant"], row["check"]): row["made"]
        for row in measured.table("optional_checks")
        if row["scheme"] == "ML-KEM-768"
    }
    for check in ("modulus-check", "hash-check"):
        assert {made[library, check] for library in BUILT} == {"yes"}
        assert made["ref", check] == "no"


def test_only_some_check_an_ml_dsa_secret_key_and_none_starts_threads(measured):
    rows = [row for row in measured.table("optional_checks") if row["check"] == "secret-key-check"]
    checking = {"aws-lc", "boringssl", "openssl"}
    assert {row["variant"]: row["made"] for row in rows} == {
        name: "yes" if name in checking else "no" for name in STUDY["variants"]
    }
    assert "threaded" not in {row["topic"] for row in measured.table("notices")}


def test_the_rust_libraries_are_built_alike(measured):
    profiles = [
        tomllib.loads(file.read_text())["profile"] for file in ROOT.glob("*/libraries/*/Cargo.toml")
    ]
    assert len(profiles) == 4 and all(profile == profiles[0] for profile in profiles)
    rows = [row for row in measured.table("implementations") if "rustc" in row["project_tool"]]
    assert rows and all("codegen-units=1" in row["project_flags"] for row in rows)


def test_a_library_that_cannot_use_its_fast_code_says_so(measured, project):
    # The library's own switch hides AVX2, after the same binary passed the gate without it.
    project.environment = {"APPTAINERENV_OPENSSL_ia32cap": ":~0x20"}
    one = {"schemes": "ML-KEM-768", "variants": "aws-lc", "operations": "keygen"}
    project.study(**STUDY | one)
    assert "fell back to portable code" in project.run()


def test_x25519_shares_each_library_s_build_and_gives_openssl_s_outputs(project):
    ours, theirs = (CATALOGUE.schemes[n].manifest.implementations for n in ("X25519", SCHEMES[0]))
    for name in ("aws-lc", "boringssl"):
        assert (ours[name].source, ours[name].build) == (theirs[name].source, theirs[name].build)
    variants = ["prebuilt", *(name for name in BUILT if name in ours)]
    project.study(**STUDY | {"schemes": "X25519", "variants": variants, "operations": "keygen"})
    project.run(*ONLY_TABLES)
    rows = {row["variant"]: row for row in project.table("builds")}
    assert {rows[name]["status"] for name in variants} == {"ok"}
    assert all("same outputs" in rows[name]["checks"] for name in variants[1:])


def test_an_archive_is_known_to_lack_the_libraries_tools():
    assert {"cmake", "rust"} <= set(unpacked_tools(PLAN))
    assert unpacked_tools(plan_of(SCHEMES, ["ref"])[0]) == []


def test_a_real_test_of_each_new_key_pair_is_noticed(project):
    manifest = yaml.safe_load((ROOT / "kems" / "ml-kem.yaml").read_text())
    plain = manifest["implementations"]["native"] | {"glue": str(ROOT / "kems" / "liboqs.h")}
    # The test draws coins of its own, so the known answers do not hold.
    tested = plain | {"defines": [*plain["defines"], "MLK_KEYGEN_PCT"], "own_outputs": True}
    manifest |= {"family": "Mine", "inner": None, "sets": {"Mine": manifest["sets"]["ML-KEM-768"]}}
    project.write(
        "kems/mine.yaml", manifest | {"implementations": {"native": plain, "ref": tested}}
    )
    project.study(schemes="Mine", variants=["native", "ref"], operations="keygen")
    project.run(*ONLY_TABLES)
    rows = [row for row in project.table("optional_checks") if row["check"] == "key-pair-test"]
    assert {row["variant"]: row["made"] for row in rows} == {"native": "no", "ref": "likely"}


def configured(project, tree, toolchain, work):
    """A folder whose include/ has the headers that CMake generates. Nothing is compiled."""
    work.mkdir()
    nothing = project.model_copy(
        update={"build": project.build.model_copy(update={"targets": ["help"]})}
    )
    tools = prepare_work(nothing, tree, work)
    run_build(toolchain, work, tools, project_script(nothing, toolchain.on_this_host(), tools))
    (work / "out").rename(work / "include")
    return work


@each_build
def test_the_glue_compiles_without_a_warning(tmp_path, entry, recipe):
    toolchain = provide_toolchain(PLAN.toolchains[recipe.toolchain])
    tree = fetch_source(PLAN.sources[recipe.source])
    links = {"src": tree, "adapter": ADAPTER}
    flags = [*recipe.flags, "-Wall", "-Wextra", "-Werror", f"-isystem{PROJECT}/include"]
    flags += [f"-isystemsrc/{folder}" for folder in recipe.includes]
    commands = BuildCommands(toolchain.compiler, flags, recipe, [])
    if project := recipe.project:
        if project.build.includes:  # the build generates headers
            links[PROJECT] = configured(project, tree, toolchain, tmp_path / "configured")
        if CXX in project.tools:
            links[CXX] = provide_tool(CXX, project.tools[CXX])
            commands = replace(commands, cxx_flags=cxx_flags(links[CXX], toolchain))
    (tmp_path / "own").mkdir()
    (tmp_path / "binding.h").write_text(recipe.binding)
    (tmp_path / "inner.c").write_text(recipe.inner_code or "")
    for name, text in recipe.own_files.items():
        (tmp_path / "own" / name).write_text(text)
    script = "\n".join(commands.compile(source, out) for out, source in commands.objects.items())
    result = toolchain.on_this_host().run_script(tmp_path, links, script, 300)
    assert "own/" in script and result.returncode == 0, result.stderr
