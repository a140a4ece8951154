"""The study `tls`: its time and precision, and two checks against figures from outside it."""

import resource
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.findings import Effort, Finding
from benchmarks.rig import COMMAND, Rig
from pqcycles.analysis.ratios import estimate_in
from pqcycles.analysis.rows import each_row
from pqcycles.build.toolchains.apptainer import unpacked_image
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features.tls.cases import CASES, CERTIFICATES, CLASSICAL, FULL, RESUMED, Case
from pqcycles.features.tls.certificates import make_chain
from pqcycles.model.processor import processor_name
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.pipeline.direct import compile_plan
from pqcycles.planning.planner import plan_study_file
from pqcycles.report.frames import first, where
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.util.programs import require

_PM = "\N{PLUS-MINUS SIGN}"
# Cycles of s2n-bignum's X25519 for a key and for a shared secret, from doc/speed.md of lib25519 20260614.
_LIB25519 = {"Zen 3": (26_507, 88_942), "Zen 4": (26_471, 87_905)}
_LOOPS, _LOOP_SECONDS = 8, 1
_LOOP = Path(__file__).parent / "loop" / "handshakes.c"
_SETTINGS = """
openssl_conf = init
[init]
ssl_conf = ssl
[ssl]
system_default = tls
[tls]
MinProtocol = TLSv1.3
Ciphersuites = TLS_AES_128_GCM_SHA256
Groups = {group}
SignatureAlgorithms = {signature}
NumTickets = 1
"""


def tls_study(rig: Rig, _: Effort) -> Iterator[Finding]:
    plan = plan_study_file(rig.catalogue, rig.catalogue.study_file("tls"))
    compile_plan(plan)
    folder, started = RunFolder(rig.home / "tls"), time.monotonic()
    subprocess.run([*COMMAND, "run", "tls", "--out", folder.path], cwd=rig.home, check=True)
    seconds = time.monotonic() - started
    yield Finding("The study `tls`, warm", f"{seconds:.0f} s", "240 s", seconds <= 240)

    costs, summary = (pd.read_csv(folder.path / "tables" / f"{n}.csv") for n in ("tls", "summary"))
    for statistic, rows in costs.groupby("statistic", sort=False):
        widths = pd.Series([estimate_in(row, "cost").half_width for row in each_row(rows)])
        yield Finding(
            f"Intervals of the {len(rows)} handshake costs that are a {statistic}",
            f"{(widths <= 0.01).sum()} within {_PM}1%; median {widths.median():.2%}, "
            f"worst {widths.max():.2%}",
            f"{_PM}1%",
            bool((widths <= 0.01).all()),
        )
    yield from _against_lib25519(rig, where(summary, scheme="X25519", variant="aws-lc"))

    toolchain = provide_toolchain(plan.toolchains[plan.harness_toolchain])
    yield from against_tools(rig, toolchain, where(costs, library="openssl"))


def against_tools(rig: Rig, toolchain: Toolchain, costs: pd.DataFrame) -> Iterator[Finding]:
    """Even outside the kernel, the tools pay for their sockets: in code of their own, and in caches
    that have gone cold. The allowance for that is their excess in the cheapest handshake."""
    assert toolchain.sif
    root = unpacked_image(toolchain.sif, str(toolchain.record.image_sha256))
    ours = (1 / costs["per_second"]).groupby(costs["scheme"], sort=False).sum()
    cheapest = CLASSICAL._replace(mode=RESUMED)
    cases = [cheapest, *(CASES[name] for name in ours.index if CASES[name].mode == FULL)]
    for case in cases:
        make_chain(CERTIFICATES[case.certificate], toolchain, rig.home / case.scheme)
    # A loop cannot tell when the core is shared, so the least of several counts.
    loops = [
        [
            _loop_of_tools(root / "opt/tc/bin/openssl", case, rig.home / case.scheme)
            for case in cases
        ]
        for _ in range(_LOOPS)
    ]
    theirs = pd.DataFrame(loops, columns=[case.scheme for case in cases]).min()
    allowance = theirs[cheapest.scheme] - ours[cheapest.scheme]
    for name in (case.scheme for case in cases[1:]):
        error = ours[name] / (theirs[name] - allowance) - 1
        yield Finding(
            f"OpenSSL's two sides with {CASES[name].label}, against `s_time` and `s_server`",
            f"{error:+.0%}; {ours[name] / theirs[name] - 1:+.0%} without the allowance of "
            f"{1e6 * allowance:.0f} \N{MICRO SIGN}s for the socket",
            "15%",
            abs(error) <= 0.15,
        )
    # This loop gives a median, so only the steady costs are comparable.
    varying = set(where(costs, statistic="mean")["scheme"])
    steady = [case.scheme for case in cases[1:] if case.scheme not in varying]
    errors = ours[steady] / _loops_in_memory(root / "opt/tc", rig, steady) - 1
    yield Finding(
        f"The {len(steady)} of those that are steady, against a plain loop in memory",
        f"{errors.min():+.1%} to {errors.max():+.1%}",
        "15%",
        errors.abs().max() <= 0.15,
    )


def _loops_in_memory(prefix: Path, rig: Rig, schemes: list[str]) -> "pd.Series[float]":
    """Each scheme's folder already has its chain and its settings."""
    program, libraries = rig.home / "handshakes", prefix / "lib"
    command: list[str | Path] = ["cc", "-O2", "-Wall", "-Wextra", "-Werror", _LOOP, "-o", program]
    command += [f"-I{prefix}/include", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    require("compile the loop", [*command, "-lssl", "-lcrypto"])
    run: list[str | Path] = ["env", "OPENSSL_CONF=settings", program]
    loops = (
        {name: float(require("run the loop", run, cwd=rig.home / name)) for name in schemes}
        for _ in range(_LOOPS)
    )
    return pd.DataFrame(loops).min()


def _against_lib25519(rig: Rig, rows: pd.DataFrame) -> Iterator[Finding]:
    processor = processor_name(Machine().model(rig.cpu))
    ours = [first(where(rows, operation=name), "cost") for name in ("keygen", "decaps")]
    for name, theirs in _LIB25519.items():
        if name in processor:
            errors = [own / other - 1 for own, other in zip(ours, theirs, strict=True)]
            yield Finding(
                f"AWS-LC's X25519 key and shared secret, against lib25519's figures for {name}",
                ", ".join(f"{error:+.1%}" for error in errors),
                "3%",
                max(map(abs, errors)) <= 0.03,
            )


def _loop_of_tools(openssl: Path, case: Case, work: Path) -> float:
    """The two tools' user time per handshake on loopback, each on a CPU of its own."""
    signature = CERTIFICATES[case.certificate].name
    (work / "settings").write_text(_SETTINGS.format(group=case.group, signature=signature))
    for name in ("root", "intermediate"):
        to_pem: list[str | Path] = [openssl, "x509", "-in", f"{name}.der", "-out", name]
        require("convert a certificate", to_pem, cwd=work)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"127.0.0.1:{unused.getsockname()[1]}"

    def tool(cpu: int, options: str) -> list[str]:
        pinned = ["env", "OPENSSL_CONF=settings", "taskset", "--cpu-list", str(cpu)]
        return [*pinned, str(openssl), *options.split(), address]

    cpus, mode = granted_cpus(), "-new" if case.mode == FULL else "-reuse"
    serving = "s_server -quiet -www -cert leaf.der -key key.der -cert_chain intermediate -accept"
    timing = f"s_time {mode} -www / -verify 2 -CAfile root -time {_LOOP_SECONDS} -connect"
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with subprocess.Popen(tool(cpus[0], serving), cwd=work, stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(0.2)
            printed = require("run s_time", tool(cpus[-1], timing), cwd=work)
        finally:
            server.terminate()
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    return seconds / int(printed.partition(" connections in")[0].split()[-1])
