"""A study's compiler can come from anywhere, and the records say where it came from."""

import json
import os
import shutil
from pathlib import Path

import pytest
import yaml

from pqcycles.build.toolchains import conda, spack
from pqcycles.build.toolchains.identify import DEFAULT, identify_toolchains
from pqcycles.build.toolchains.image import pinned_image
from support.runs import ODD, install_gcc, need

pytestmark = pytest.mark.slow


def compilers(site):
    files = (path for path in site.out.glob("builds/*/*.json") if ".gate." not in path.name)
    return [json.loads(path.read_text())["compiler"] for path in files]


def add_module(site, name, text):
    need(Path("/etc/profile.d/modules.sh").exists(), "Environment Modules is not installed")
    site.write(f"modules/{name}", f"#%Module\n{text}\n")
    site.environment["MODULEPATH"] = str(site.path / "modules")


def test_host_prefix_module_spack_and_own_image_in_one_study(site):
    [pinned] = identify_toolchains([DEFAULT], site.path).values()
    (site.path / f"{ODD}.sif").symlink_to(pinned_image(pinned)[0])
    prefix = install_gcc(site, ODD)
    module = install_gcc(site, "modular", needs='[ "$LIBRARY_PATH" = /site/lib ]')
    add_module(site, "gcc/13", f"prepend-path PATH {module}/bin\nsetenv LIBRARY_PATH /site/lib")
    # Spack itself is not installed, so this shows what is asked of it, not that it obeys.
    spacked = install_gcc(site, "spacked")
    site.put_on_path(
        "spack", f'echo "$3 $4 $5" >>{site.path}/asked; [ -f "$2/spack.yaml" ] && echo {spacked}'
    )
    names = ["host", f"prefix:{ODD}", "module:gcc/13", "spack", f"image:{ODD}.sif"]
    site.study(compilers=names, variants=["ref"])
    site.own_cache("programs")
    site.measure()

    origins = {record["origin"]: record for record in compilers(site)}
    assert set(origins) == {"host", "prefix", "module", "spack", "own image"}
    assert "13.3.0" in origins["own image"]["version"] and origins["own image"]["image_sha256"]
    assert all((folder / "bin/gcc.used").exists() for folder in (prefix, module, spacked))
    assert [build["status"] for build in site.jobs()[0]["builds"]] == ["ok"] * 5
    asked = [line.split() for line in (site.path / "asked").read_text().splitlines()]
    assert asked == [["install"], ["location", "--install-dir", spack.COMPILER]]


@pytest.mark.parametrize(
    ("compiler", "cause"),
    [
        ("prefix:toy", "has no bin/gcc"),
        ("image:none.sif", "does not exist"),
        ("module:gcc/99", "cannot load the module gcc/99"),
        ("module:empty", "puts no gcc"),
        ("module:--help", "not a module's name"),
    ],
)
def test_a_compiler_that_is_not_there_is_refused(site, compiler, cause):
    add_module(site, "empty", "setenv NOTHING 1")
    site.study(compilers=[compiler])
    assert cause in site.run(status=2)


def test_the_host_stands_in_for_an_image_only_while_none_is_named_or_to_be_had(site):
    [pinned] = identify_toolchains([DEFAULT], site.path).values()
    pinned_image(pinned)
    site.own_cache()
    site.under = ["unshare", "--map-root-user", "--net"]
    site.environment["MAMBA_OFFLINE"] = "true"  # or it spins for 12 s between its retries
    site.study(compilers=[DEFAULT], variants=["ref"])
    assert f"no compiler {DEFAULT}" in site.measure(status=1)
    assert not site.jobs()

    site.study(compilers=None, variants=["ref"])
    assert "Using the host compiler" in site.measure()
    [record], [job] = compilers(site), site.jobs()
    assert record["origin"] == "host" and record["fallback"] and job["container"] is None

    site.under = []
    site.environment.clear()
    site.study(compilers=None, variants=["ref"], jobs=2)
    assert "set aside and measured again" in site.measure()
    assert sorted(job["number"] for job in site.jobs() if job["container"]) == [1, 2]
    assert site.set_aside() == [("Toy", "the binary changed")]


@pytest.mark.parametrize("manager", ["mamba", "conda"])
def test_without_micromamba_another_manager_fetches_it(site, monkeypatch, manager):
    real = shutil.which("micromamba")
    need(real, "micromamba is not installed")
    script = f"""while [ "$1" != --prefix ]; do shift; done
[ "$3" = micromamba ] && /bin/mkdir -p "$2/bin" && /bin/ln -s {real} "$2/bin/micromamba" """
    monkeypatch.setenv("PATH", str(site.put_on_path(manager, script).parent))
    monkeypatch.setenv("PQCYCLES_CACHE", str(site.path / "cache"))
    assert os.path.samefile(conda._micromamba("a test"), real)


def test_the_spack_environment_has_what_a_cluster_needs():
    specs = yaml.safe_load(spack.ENVIRONMENT.read_text())["spack"]["specs"]
    assert {spec.partition("@")[0] for spec in specs} == {"gcc", "apptainer", "papi", "python"}
    assert spack.COMPILER in (spec.split()[0] for spec in specs)
