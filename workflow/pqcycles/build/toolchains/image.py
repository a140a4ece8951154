"""Builds a compiler's image from its pins, with neither root nor a container registry."""

import os
import shutil
from pathlib import Path

from pqcycles.build.toolchains.apptainer import (
    NoContainer,
    accepts_option,
    apptainer_variables,
    find_apptainer,
)
from pqcycles.build.toolchains.architectures import host_architecture
from pqcycles.build.toolchains.conda import install
from pqcycles.build.toolchains.pins import PINNED_HOST
from pqcycles.build.toolchains.uncontained import PREFIX
from pqcycles.model.plan import ToolchainPlan
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.cache import cached, recorded_sha256
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.places import ROOT, scratch_folder
from pqcycles.util.programs import attempt, output_tail, raise_if_disk_full

DEFINITION = ROOT / "containers" / "toolchain.def"
COMPRESSION_VARIABLE = "PQCYCLES_IMAGE_COMPRESSION"
_SIF = "image.sif"
_LAYOUT = 2  # changes with the way in which the packages are laid out
_TOOLS = "gcc cc cpp gcc-ar gcc-ranlib as ld ar ranlib nm objdump readelf size strip"
# The libraries that schemes may use. They are linked into the sysroot, where the compiler and the
# loader look.
_OFFERED = {
    "include/openssl": "usr/include",
    "include/gmp.h": "usr/include",
    "lib/libcrypto.so*": "lib64",
    "lib/libgmp.so*": "lib64",
}
# What a C build never reads. Python is there only because util-linux depends on it.
_UNUSED = (
    "conda-meta man share/doc share/info share/locale share/man include/python* lib/python* "
    "lib/libpython* bin/python* bin/pip* bin/pydoc* bin/idle* bin/2to3* bin/wheel* "
    "libexec/gcc/*/*/cc1obj* */sysroot/usr/lib64/locale */sysroot/usr/share/locale"
)


def image_key(toolchain: ToolchainPlan) -> str:
    """Of its entry in the cache."""
    return f"{toolchain.name}-{toolchain.recipe}-{_LAYOUT}"


def pinned_image(toolchain: ToolchainPlan) -> tuple[Path, str]:
    """Returns the SIF and its SHA-256, which differs between builds of the same files."""
    if (host := host_architecture()) != PINNED_HOST:
        raise Failure(
            f"its packages are pinned for x86-64, and this is {host}. Use `compilers: [host]`"
        )
    entry = cached("images", image_key(toolchain), lambda stage: _build(toolchain, stage))
    return entry / _SIF, recorded_sha256(entry, _SIF)


def pinned_root(toolchain: ToolchainPlan) -> Path:
    """Returns the image's files in a folder, for a host that cannot even pack them."""
    entry = cached(
        "unpacked-images", image_key(toolchain), lambda stage: _install(toolchain, stage / "root")
    )
    return entry / "root"


def _build(toolchain: ToolchainPlan, stage: Path) -> None:
    apptainer = find_apptainer()
    with scratch_folder() as work:
        (work / "rootfs").mkdir()
        pack_image(apptainer, work, toolchain.name)  # so that no download is wasted
    with scratch_folder() as work:
        _install(toolchain, work / "rootfs")
        shutil.move(pack_image(apptainer, work, toolchain.name), stage / _SIF)


def _install(toolchain: ToolchainPlan, root: Path) -> None:
    packages = read_mapping(Path(toolchain.location))["dependencies"]
    install(packages, root / PREFIX, Path("/", PREFIX), toolchain.name, exactly=True)
    _lay_out(root, toolchain.cross or PINNED_HOST)


def pack_image(apptainer: Path, work: Path, name: str) -> Path:
    """Makes a SIF of work/rootfs."""
    build: list[str | Path] = [apptainer, "build", "--force"]
    if accepts_option(apptainer, "build", "--mksquashfs-args"):
        # Level 1 packs eight times as fast as the default, and the result is a tenth larger.
        build += ["--mksquashfs-args", f"-comp {_compression()} -Xcompression-level 1"]
    shutil.copyfile(DEFINITION, work / DEFINITION.name)
    helpers = apptainer_variables(apptainer)
    if attempt([*build, _SIF, DEFINITION.name], cwd=work, environment=helpers).returncode:
        # A definition file needs root in Singularity, and user namespaces in Apptainer.
        # A bare folder needs neither.
        script = work / "rootfs" / ".singularity.d" / "env" / "90-environment.sh"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(DEFINITION.read_text().partition("%environment")[2].partition("%")[0])
        result = attempt([*build, _SIF, "rootfs"], cwd=work, environment=helpers)
        raise_if_disk_full(result, work)
        if result.returncode:
            raise NoContainer(f"Apptainer cannot build the image of {name}: {output_tail(result)}")
    return work / _SIF


def _compression() -> str:
    """zstd packs and starts twice as fast, but not every kernel can mount it."""
    chosen = os.environ.get(COMPRESSION_VARIABLE) or "gzip"
    if chosen not in ("gzip", "zstd"):
        raise BadInput(f"{COMPRESSION_VARIABLE} is {chosen!r}. Set it to gzip or zstd.")
    return chosen


def _lay_out(root: Path, architecture: str) -> None:
    """Every link is relative, so that the folder also works without a container."""
    root = root.resolve()
    prefix = root / PREFIX
    host, target = (f"{name}-conda-linux-gnu" for name in (PINNED_HOST, architecture))
    sysroot = f"{PREFIX}/{host}/sysroot"
    for path in [path for pattern in _UNUSED.split() for path in prefix.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    for folder in ("bin", "usr/bin", "etc", "tmp", "var/tmp", "work"):
        (root / folder).mkdir(parents=True)
    links = {
        "lib64": f"{sysroot}/lib64",  # the sysroot doubles as the C library
        "bin/sh": f"../{PREFIX}/bin/bash",
        "bin/bash": f"../{PREFIX}/bin/bash",
        "usr/bin/env": f"../../{PREFIX}/bin/env",
    }
    for tool in _TOOLS.split():
        if (prefix / f"bin/{target}-{tool}").exists():
            links[f"{PREFIX}/bin/{tool}"] = f"{target}-{tool}"
    for clang in prefix.glob("bin/clang-[0-9]*"):
        _write_driver(prefix / "bin/clang", clang.name, target)
    for pattern, folder in _OFFERED.items():
        for path in prefix.glob(pattern):
            relative = os.path.relpath(path, (root / sysroot / folder).resolve())
            links[f"{sysroot}/{folder}/{path.name}"] = relative
    for link, target in links.items():
        if not (root / link).exists():
            (root / link).symlink_to(target)
    # Apptainer adds the calling user to these two, provided that they exist.
    (root / "etc/passwd").write_text("root:x:0:0::/:/bin/sh\n")
    (root / "etc/group").write_text("root:x:0:\n")


def _write_driver(path: Path, clang: str, target: str) -> None:
    """Tells Clang its sysroot and start files, because its releases differ in finding them."""
    places = f'--target={target} --sysroot="$prefix/{target}/sysroot" --gcc-toolchain="$prefix"'
    if not any(path.parents[1].glob(f"lib/gcc/{target}/*/libgcc.a")):
        places += _without_runtime(path.parents[1])
    path.unlink(missing_ok=True)
    path.write_text(f'#!/bin/sh\nprefix=${{0%/bin/*}}\nexec "$prefix/bin/{clang}" {places} "$@"\n')
    path.chmod(0o755)


def _without_runtime(prefix: Path) -> str:
    """Writes empty stubs of GCC's run-time library. Code that needs it then fails to link."""
    (prefix / "no-runtime").mkdir()
    for name in ("crtbeginS.o", "crtendS.o", "libgcc.a", "libgcc_s.so"):
        (prefix / "no-runtime" / name).write_text("/* an empty linker script */\n")
    folder = '"$prefix/no-runtime"'
    return (
        f" --start-no-unused-arguments -fuse-ld=lld -B{folder} -L{folder} --end-no-unused-arguments"
    )
