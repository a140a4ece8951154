"""Older releases of Apptainer, Singularity, and a host without user namespaces."""

import shutil
import subprocess
import sys

import pytest

from pqcycles.build.toolchains.apptainer import PACKAGE, apptainer_variables, open_container
from pqcycles.build.toolchains.conda import installed_package
from pqcycles.build.toolchains.image import COMPRESSION_VARIABLE, pack_image
from pqcycles.util.files import sha256_file
from pqcycles.util.programs import require
from support.runs import need_user_namespaces

pytestmark = pytest.mark.slow

# Run by an account that every host has, inside a namespace that allows no further one.
WITHOUT_NAMESPACES = [
    *("unshare", "--map-root-user", "sh", "-c"),
    'echo 1 >/proc/sys/user/max_user_namespaces && exec unshare --map-user=nobody --map-group=1 "$@"',
    "sh",
]


@pytest.fixture
def work(tmp_path, monkeypatch):
    """With a root file system that has only a shell, and so packs quickly."""
    need_user_namespaces()
    monkeypatch.delenv(COMPRESSION_VARIABLE, raising=False)
    for folder in ("etc", "tmp", "var/tmp", "work"):
        (tmp_path / "rootfs" / folder).mkdir(parents=True)
    libraries = [w for w in require("list", ["ldd", "/bin/sh"]).split() if w.startswith("/")]
    for file in ("/bin/sh", *libraries):
        copy = tmp_path / "rootfs" / file.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return tmp_path


@pytest.mark.parametrize("package", ["apptainer=1.1.5", "apptainer=1.3.6", "singularity=3.8.6"])
def test_an_older_runtime_packs_an_image_and_runs_it(work, package, monkeypatch):
    name = package.partition("=")[0]
    runtime = installed_package(package, name) / "bin" / name
    monkeypatch.setenv("PATH", f"{runtime.parent}:/usr/bin:/bin")
    sif = pack_image(runtime, work, "a test")
    monkeypatch.setenv("PQCYCLES_CACHE", str(work / "cache"))
    container = open_container(sif, sha256_file(sif))
    assert container.apptainer == runtime

    (work / "source").mkdir()
    (work / "source" / "file").write_text("read\n")
    (scratch := work / "scratch").mkdir()
    script = 'read word <in/file; echo "$word $PATH" >out; ! true >in/other'
    command = container.command(scratch, {"in": work / "source"}, ["/bin/sh", "-c", script])
    monkeypatch.setenv(f"{name.upper()}_BIND", f"{work}/source:/bin")  # left over from other work
    monkeypatch.setenv(f"{name.upper()}ENV_PATH", "/elsewhere")
    require("run", command, cwd=scratch, environment=apptainer_variables(runtime))
    assert (scratch / "out").read_text() == "read /opt/tc/bin:/bin\n"


def test_without_user_namespaces_an_image_is_packed_and_the_message_says_what_to_do(work):
    installed_package(PACKAGE, "apptainer")
    script = f"""
from pathlib import Path
from pqcycles.build.toolchains.apptainer import find_apptainer, open_container
from pqcycles.build.toolchains.image import pack_image
sif = pack_image(find_apptainer(), Path({str(work)!r}), "a test")
print("packed")
open_container(sif, "only a test")
"""
    command = [*WITHOUT_NAMESPACES, sys.executable, "-c", script]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "packed\n", result.stderr
    assert "does not let users create user namespaces" in result.stderr
    assert "module load apptainer" in result.stderr
