import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.accuracy import known_chains
from benchmarks.costs import growth, warm_run
from benchmarks.daily import daily_times, diff_trials
from benchmarks.decisions import known_verdicts
from benchmarks.findings import FULL, QUICK
from benchmarks.histories import long_history, planted_drift, planted_steps
from benchmarks.imports import large_import
from benchmarks.page import PAGE, publish, table
from benchmarks.peers import against_peers
from benchmarks.placement import moved_code
from benchmarks.recording import recording
from benchmarks.rig import Rig
from benchmarks.signing import signing
from benchmarks.simulation.samplers import simulated_neighbour
from benchmarks.study import default_study, survey
from benchmarks.tls import tls_study
from pqcycles.model.processor import processor_name
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.util.errors import Failure
from pqcycles.util.places import ROOT
from pqcycles.util.programs import require

PARTS = {
    "peers": against_peers,
    "study": default_study,
    "placement": moved_code,
    "signing": signing,
    "survey": survey,
    "tls": tls_study,
    "chains": known_chains,
    "verdicts": known_verdicts,
    "diff": diff_trials,
    "steps": planted_steps,
    "drift": planted_drift,
    "long-history": long_history,
    "daily": daily_times,
    "import": large_import,
    "recording": recording,
    "simulated": simulated_neighbour,
    "warm": warm_run,
    "growth": growth,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Exits 1 if a target is missed."
    )
    parser.add_argument(
        "--quick", action="store_true", help="fewer runs and one scheme, to tune by"
    )
    parser.add_argument(
        "--only", action="append", choices=PARTS, help="just this part; may be repeated"
    )
    parser.add_argument(
        "--skip", action="append", choices=PARTS, default=[], help="not this part; may be repeated"
    )
    parser.add_argument("--study-runs", type=int, help="repetitions of the default study")
    parser.add_argument("--trials", type=int, help="of verdicts and diff; a tenth as many of steps")
    parser.add_argument(
        "--pq-crystals", type=Path, help="Kyber's avx2/test/test_speed768, as a peer"
    )
    parser.add_argument("--mlkem-native", type=Path, help="its bench_mlkem768, as a peer")
    parser.add_argument("--recording", type=Path, help="the folder of the run from a busy host")
    options = parser.parse_args()
    effort = QUICK if options.quick else FULL
    effort = replace(
        effort,
        study_runs=max(3, options.study_runs or effort.study_runs),
        trials=options.trials or effort.trials,
        pq_crystals=options.pq_crystals,
        mlkem_native=options.mlkem_native,
        recording=options.recording,
    )

    commit = require(
        "read the commit", ["git", "describe", "--always", "--dirty"], cwd=ROOT
    ).strip()
    home = Path("results", f"benchmark-{time.strftime('%Y%m%d-%H%M%S')}").absolute()
    home.mkdir(parents=True)
    rig, findings = Rig(home), []
    for name in (name for name in options.only or PARTS if name not in options.skip):
        started = time.monotonic()
        for finding in PARTS[name](rig, effort):
            findings.append(finding)
            print(
                f"[{name}, {time.monotonic() - started:.0f} s] {finding.measure}: {finding.result}",
                file=sys.stderr,
            )
    cpus = granted_cpus()
    host = f"{processor_name(Machine().model(cpus[-1]))} with {len(cpus)} CPUs"
    (home / "table.md").write_text(f"{host}\n\n{table(findings)}\n")
    print(f"{host}\n\n{table(findings)}\n\nEvery run is kept in {home}")
    if not (options.quick or options.only):
        skipped = f" These parts were not run: {', '.join(options.skip)}." if options.skip else ""
        publish(ROOT, findings, host, f"All figures are from commit {commit} on one host.{skipped}")
        print(f"Wrote {PAGE}, and the headline in README.md")
    return int(not all(finding.met for finding in findings))


try:
    sys.exit(main())
except Failure as failure:
    sys.exit(f"benchmarks: {failure}")
