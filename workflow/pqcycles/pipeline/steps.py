"""What each rule runs: `python -m pqcycles.pipeline.steps STEP PLAN [ARGUMENT...]`.

Each step imports what it needs, since a build should not wait for pandas to load.
"""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.pipeline import receipts
from pqcycles.pipeline.receipts import Located
from pqcycles.planning.pending import Job, entries_by_scheme_key
from pqcycles.util.errors import Failure, describe_os_error
from pqcycles.util.files import write_atomically
from pqcycles.util.lifetime import end_with_parent
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.progress import Reporter

_HERE = RunFolder(Path())


class Steps:
    def __init__(self, plan_key: str, reporter: Reporter) -> None:
        self._plan_key = plan_key
        self._reporter = reporter
        self._plan = Plan.read(self._receipt(receipts.PLAN))

    def _receipt(self, pattern: str, **wildcards: str) -> Path:
        return Path(pattern.format(plan=self._plan_key, **wildcards))

    def _toolchain(self, key: str) -> Toolchain:
        return Toolchain.read(self._receipt(receipts.TOOLCHAIN, key=key))

    def describe(self) -> None:
        from pqcycles.exchange.artifact.stored_inputs import keep_inputs

        keep_inputs(self._plan, _HERE)
        self._plan.run.save(_HERE.record_file)
        write_atomically(self._receipt(receipts.DESCRIBED), b"")

    def source(self, key: str) -> None:
        from pqcycles.build.sources.fetch import fetch_source
        from pqcycles.build.sources.identify import describe_source

        with while_nothing_is_timed():
            tree = fetch_source(self._plan.sources[key])
        self._reporter.say("progress", f"Source: {describe_source(self._plan.sources[key])}")
        Located(path=tree).save(self._receipt(receipts.SOURCE, key=key))

    def toolchain(self, key: str) -> None:
        from pqcycles.build.toolchains.provide import provide_toolchain

        planned = self._plan.toolchains[key]
        served = any(
            b.compiler.recipe == planned.recipe
            for b in _HERE.build_records(self._plan.run).values()
        )
        with while_nothing_is_timed():
            toolchain = provide_toolchain(planned, keep_to_image=served)
        record = toolchain.record
        if record.fallback:
            self._reporter.say(
                "warning", f"No image could be had ({record.fallback}). Using the host compiler."
            )
        self._reporter.say("progress", f"Compiler: {record.version}, origin: {record.origin}")
        toolchain.save(self._receipt(receipts.TOOLCHAIN, key=key))

    def harness(self) -> None:
        from pqcycles.build.harness import compile_harness

        with while_nothing_is_timed(), self._reporter.spending("compiling"):
            program = compile_harness(self._toolchain(self._plan.harness_toolchain))
        Located(path=program).save(self._receipt(receipts.HARNESS))

    def build(self, key: str, threads: str) -> None:
        entries = entries_by_scheme_key(self._plan)[key]
        with while_nothing_is_timed(), self._reporter.spending("compiling"):
            pool = ThreadPoolExecutor(int(threads))
            try:
                for outcome in pool.map(self._build_one, entries):
                    self._reporter.say("progress", outcome)
            finally:
                pool.shutdown(cancel_futures=True)
        write_atomically(self._receipt(receipts.SCHEME_BUILT, key=key), b"")

    def _build_one(self, entry: BuildEntry) -> str:
        from pqcycles.build.compile import compile_build

        recipe = self._plan.recipes[entry.key]
        tree = Located.read(self._receipt(receipts.SOURCE, key=recipe.source)).path
        built = compile_build(entry, recipe, tree, self._toolchain(recipe.toolchain))
        built.record.save(_HERE.build_file(entry))
        outcome = f": {built.record.status}" * (built.record.status != "ok")
        built.save(self._receipt(receipts.BUILD, key=entry.key))
        return f"Build: {entry.scheme} {entry.variant}{outcome}"

    def measure(self, target: str, number: str) -> None:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin
        from pqcycles.build.compile import Built
        from pqcycles.pipeline.measuring.submission import run_submission

        run_submission(
            self._plan,
            _HERE,
            Job(target, int(number)),
            self._toolchain(self._plan.harness_toolchain),
            Located.read(self._receipt(receipts.HARNESS)).path,
            lambda key: Built.read(self._receipt(receipts.BUILD, key=key)),
            self._reporter,
        )
        write_atomically(self._receipt(receipts.MEASURED, target=target, number=number), b"")


def report(reporter: Reporter) -> None:
    reporter.say("progress", "Making the tables, figures and paper")
    with while_nothing_is_timed(), reporter.spending("rendering"):
        from pqcycles.results.report import write_report

        write_report(_HERE)


def main(step: str, *arguments: str) -> int:
    # scancel, a time limit and the death of Snakemake all leave no scratch folder behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    end_with_parent(signal.SIGTERM)
    reporter = Reporter(_HERE.logs / "events")
    try:
        try:
            if step == "report":
                report(reporter)
            else:
                getattr(Steps(arguments[0], reporter), step)(*arguments[1:])
        except OSError as error:
            raise describe_os_error(error) from None
    except Failure as failure:
        reporter.say("error", str(failure), failure.exit_status)
        return failure.exit_status
    except KeyboardInterrupt:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
