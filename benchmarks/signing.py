"""The mean cost of signing with default settings, beside a plain loop."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.findings import Effort, Finding
from benchmarks.rig import Rig
from pqcycles.analysis.ratios import estimate_in
from pqcycles.analysis.rows import each_row
from pqcycles.util.programs import require

_SCHEMES = ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "Falcon-512", "HAETAE-2")
_LOOP = Path(__file__).parent / "loop" / "loop.c"
_LOOP_CALLS = 100_000
_PM = "\N{PLUS-MINUS SIGN}"


def _plain_loop(rig: Rig, variant: str) -> float:
    """Signing over verifying. A plain loop includes the interrupts and neighbours of both."""
    program = rig.home / "loop"
    require("compile the loop", ["cc", "-O2", _LOOP, "-ldl", "-o", program])
    [key] = (entry.key for entry in rig.latest.record().builds if entry.variant == variant)
    printed = require("run the loop", [program, str(rig.built[key].binary), str(_LOOP_CALLS)])
    signing, verifying = map(float, printed.split())
    return signing / verifying


def signing(rig: Rig, _: Effort) -> Iterator[Finding]:
    for scheme in _SCHEMES:
        tables = rig.run(schemes=scheme, operations=["keygen", "sign", "verify"]).tables
        costs, speedups = (
            each_row(tables[name].query("operation == 'sign' and variant != 'control'"))
            for name in ("summary", "speedups")
        )
        means = [estimate_in(row, "mean", "mean_").half_width for row in costs]
        ratios = [estimate_in(row, "speedup").half_width for row in speedups]
        yield Finding(
            f"Intervals of signing in {scheme}",
            f"means {_PM}{min(means):.2%} to {_PM}{max(means):.2%}; "
            f"speedups {_PM}{min(ratios):.2%} to {_PM}{max(ratios):.2%}",
            f"{_PM}1%; {_PM}0.5%",
            max(means) <= 0.01 and max(ratios) <= 0.005,
        )
        variant = min(costs, key=lambda row: row["mean"])["variant"]
        fastest = tables["summary"].query(f"variant == '{variant}'").set_index("operation")["mean"]
        error = fastest["sign"] / fastest["verify"] / _plain_loop(rig, variant) - 1
        yield Finding(
            f"Signing over verifying in {scheme} {variant}, against a loop of {_LOOP_CALLS:,} calls",
            f"{error:+.2%}",
            "1%",
            abs(error) <= 0.01,
        )
