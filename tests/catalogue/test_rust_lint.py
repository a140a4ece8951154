"""Lints the Rust wrappers with the pinned Rust, laid out as they are for a build."""

import tomllib
from itertools import product

import pytest

from pqcycles.build.projects.project import prepare_work
from pqcycles.build.projects.scripts import tool_setup
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.features.tls.cases import CLASSICAL
from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file

pytestmark = pytest.mark.slow

LINT = """
cd crate
rustfmt --edition 2024 --check *.rs && cargo clippy --offline -- -D warnings
"""


# Linting needs no C, so this stands in for the build script that compiles AWS-LC.
WITHOUT_AWS_LC = """
[target.x86_64-unknown-linux-gnu.aws_lc_0_48_0]
rustc-cfg = ["x86_64_unknown_linux_gnu"]
include = "."
"""
WRAPPERS = [
    *product(["ML-KEM-768", "ML-DSA-65"], ["libcrux", "rustcrypto"]),
    (CLASSICAL.scheme, "rustls"),
]


@pytest.mark.parametrize(("scheme", "library"), WRAPPERS)
def test_a_wrapper_is_clean_and_has_the_version_of_its_library(project, tmp_path, scheme, library):
    study = project.study(schemes=[scheme], variants=[library], compilers=["gcc-13"])
    plan = plan_study_file(Catalogue(project.path), study)
    (recipe,) = plan.recipes.values()
    source = plan.sources[recipe.source]

    crate = tomllib.loads(recipe.project.own_files["Cargo.toml"])
    assert crate["package"]["version"] == source.version
    assert f"={source.version}" in str(crate["dependencies"][source.location])
    assert source.digest in {pin.digest for pin in recipe.project.crates}

    toolchain = provide_toolchain(plan.toolchains[recipe.toolchain])
    (work := tmp_path / "work").mkdir()
    tools = prepare_work(recipe.project, fetch_source(source), work)
    with (work / ".cargo" / "config.toml").open("a") as settings:
        settings.write(WITHOUT_AWS_LC)
    script = tool_setup(toolchain.compiler, [], []) + LINT
    result = toolchain.on_this_host().run_script(work, tools, script, 600)
    assert result.returncode == 0, result.stdout + result.stderr
