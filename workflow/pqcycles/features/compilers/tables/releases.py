"""Each compiler's build of a variant against the first compiler's, from the same processes."""

from collections.abc import Iterator, Mapping

from pqcycles.analysis.comparison import BuildName, Row, compare
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.machines import outcome
from pqcycles.analysis.schemes import quiet_values, read_scheme
from pqcycles.features.compilers.columns import table
from pqcycles.model.runfolder.records import Method
from pqcycles.stats.replicates import Replicates


def compiler_table(context: AnalysisContext) -> AnalysisResult:
    if context.tables["summary"]["compiler"].nunique() < 2:
        return AnalysisResult()
    rows = []
    for machine, every in context.jobs.items():
        jobs = [job for job in every if not job.pass_name]
        quiet = quiet_values(context.folder, jobs)
        for scheme in context.run.schemes:
            own = [job for job in jobs if job.scheme == scheme.name]
            sound = {
                entry.key: BuildName(entry.variant, entry.compiler)
                for entry in context.run.builds
                if entry.scheme == scheme.name
                and (result := outcome(entry, context.builds.get(entry.key), own))
                and result.status == "ok"
            }
            measured = read_scheme(context.folder, own, quiet, sound, scheme.operations)
            for variant in context.run.study.variants:
                compared = _across(measured.operations, variant, context.run.method, scheme.varies)
                rows += [row | {"machine": machine, "scheme": scheme.name} for row in compared]
    return AnalysisResult({"compilers": table("compilers", rows)})


def _across(
    operations: Mapping[str, Mapping[BuildName, Replicates]],
    variant: str,
    method: Method,
    varying: list[str] | None,
) -> Iterator[Row]:
    names = (name for arms in operations.values() for name in arms)
    builds = list(dict.fromkeys(name for name in names if name.variant == variant))
    for other in builds[1:]:
        # `compare` pairs the variants of one compiler, so the two names change places.
        pair = {
            operation: {BuildName(b.compiler, b.variant): arms[b] for b in (builds[0], other)}
            for operation, arms in operations.items()
            if builds[0] in arms and other in arms
        }
        for row in compare(pair, None, method, varying).speedups:
            yield row | other._asdict() | {"baseline_compiler": builds[0].compiler}
