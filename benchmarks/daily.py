"""`diff` and `bench`: what they find where the truth is known, and how long they take."""

import shutil
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.decisions import MULTIPLY_CYCLES, quiet_cycles
from benchmarks.findings import Effort, Finding
from benchmarks.placement import reorder
from benchmarks.rig import COMMAND, Rig, Silent
from pqcycles.diff.run import Request, run_diff
from pqcycles.exchange.compare.regression import REGRESSED, Check
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.programs import require

_SCHEME = "ML-KEM-768"
_FOLDERS = ("pqclean/crypto_kem/ml-kem-768/avx2", "pqclean/common")
_PREFIX = "PQCLEAN_MLKEM768_AVX2_"
_TRIALS_PER_COMMIT = 10
# The chain starts from the call's last output, so that none of it hides under the call.
_CHAIN = """    {{
        uint64_t chain = ss[31];
        __asm__ volatile(".rept {0}\\nimul %0, %0\\n.endr" : "+r"(chain));
    }}
"""


def _write_base(rig: Rig) -> Path:
    rig.write("mine.yaml", "schemes: Mine\nvariants: avx2\n")
    return rig.copy_of(_SCHEME, "Mine", ["avx2"], _FOLDERS, inner=False)


def _commit(base: Path, number: int, multiplies: dict[str, int]) -> Path:
    """Reorders the source files, and plants the slowdowns."""
    new = Path(shutil.copytree(base, base.with_name(f"commit-{number}")))
    kem = new / _FOLDERS[0] / "kem.c"
    text = kem.read_text()
    for function, count in multiplies.items():
        end = text.index("    return 0;", text.index(f"int {_PREFIX}{function}("))
        text = text[:end] + _CHAIN.format(count) + text[end:]
    kem.write_text(text)
    reorder(kem.parent, number)
    return new


def diff_trials(rig: Rig, effort: Effort) -> Iterator[Finding]:
    """Each trial has all three cases: keygen only moves, and the other two are also slower."""
    base = _write_base(rig)
    multiplies = {
        function: round(share * quiet_cycles(rig, operation) / MULTIPLY_CYCLES)
        for function, operation, share in (
            ("crypto_kem_enc", "encaps", 0.01),
            ("crypto_kem_dec", "decaps", 0.02),
        )
    }
    found: Counter[str] = Counter()
    read: dict[str, list[float]] = {"keygen": [], "encaps": [], "decaps": []}
    for trial in range(effort.trials):
        if trial % _TRIALS_PER_COMMIT == 0:
            new = _commit(base, trial, multiplies)
        request = Request(rig.home / "mine.yaml", str(base), str(new), Check(0.01), {"seed": trial})
        result = run_diff(
            rig.catalogue, request, RunFolder(rig.home / "diffs" / str(trial)), Silent(None)
        )
        rows = {row["operation"]: row for row in result.ratios}
        found["moved"] += rows["keygen"]["verdict"] in ("faster", "slower")
        found["1%"] += rows["encaps"]["ci_high"] < 1
        found["2%"] += rows["decaps"]["check"] == REGRESSED
        for operation, changes in read.items():
            changes.append(1 / rows[operation]["ratio"] - 1)
    most, few = 0.95 * effort.trials, 0.05 * effort.trials
    for case, operation, measure, outcome in (
        ("1%", "encaps", "a planted slowdown of 1%", "its interval excludes no change"),
        ("2%", "decaps", "a planted slowdown of 2%", "fails `--fail-above 1%`"),
        ("moved", "keygen", "code that only moved", "called a change"),
    ):
        yield Finding(
            f"`diff` of {measure}, {effort.trials} trials",
            f"{outcome} in **{found[case]}**; read as {sorted(read[operation])[effort.trials // 2]:+.2%}",
            "5% or fewer" if case == "moved" else "95%",
            found[case] <= few if case == "moved" else found[case] >= most,
        )


def daily_times(rig: Rig, _: Effort) -> Iterator[Finding]:
    base = _write_base(rig)
    # The first of each fills the cache. The second diff still compiles its new version.
    commits = [
        _commit(base, time.time_ns() + number, {"crypto_kem_enc": 100 + number})
        for number in range(2)
    ]
    for measure, commands, target in (
        (
            "`diff` of one parameter set, three operations, warm",
            [["diff", "mine.yaml", base, new] for new in commits],
            30,
        ),
        (f"`bench {_SCHEME}`, warm", [["bench", _SCHEME]] * 2, 8),
    ):
        for command in commands:
            started = time.monotonic()
            require(f"run {command[0]}", [*COMMAND, *map(str, command)], cwd=rig.home)
        seconds = time.monotonic() - started
        yield Finding(measure, f"{seconds:.1f} s", f"{target} s", seconds <= target)
