"""The tables of an imported run, from the files that it keeps. No interval or test is made up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, Notice
from pqcycles.analysis.excerpts import evenly_spaced
from pqcycles.analysis.quality import AS_GIVEN, IMPORTED
from pqcycles.analysis.summary_rows import BUILD, grouped, grouped_rows, machine_statistics, records
from pqcycles.importing.collect import Collected, collect
from pqcycles.importing.describe import described_again
from pqcycles.importing.entries import Entry, Subject
from pqcycles.importing.recognise import read
from pqcycles.importing.store import kept
from pqcycles.model.names import UNKNOWN, UNNAMED
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.results.source import Source, Tables

_ARM = (*BUILD, "operation")
_NOT_OURS = (
    "These results were imported. pqcycles did not build, check or time the code, and gives no "
    "intervals or tests."
)


def _collected(folder: RunFolder, run: RunRecord) -> Collected:
    return collect([read(original) for original in kept(folder, run.imports)])


def read_imported(folder: RunFolder, stored: RunRecord) -> Source:
    collected = _collected(folder, stored)
    run = described_again(stored, collected)
    entries = _in_order(collected.entries, run)

    def given(subject: Subject) -> list[Row]:
        return [_row(entry) for entry in entries if entry.subject == subject]

    summary = table("summary", given("summary"))
    speedups = [*_speedups(summary), *(row | {"verdict": "unclear"} for row in given("speedups"))]
    tables = {
        "builds": table("builds", _builds(entries)),
        "summary": summary,
        "speedups": table("speedups", speedups),
        "sizes": table("sizes", _sizes(given("sizes"), run)),
        "memory": table("memory", given("memory")),
    }
    ratios: tuple[Subject, ...] = ("balance", "threads")
    of_features: dict[str, list[Row]] = {name: rows for name in ratios if (rows := given(name))}
    if "balance" in of_features:
        of_features["handshakes"] = []

    def about(_: Tables, others: Sequence[Notice]) -> Tables:
        notices = [("warning", IMPORTED, _NOT_OURS)]
        notices += [(level, IMPORTED, text) for level, text in collected.notices]
        notices += [*_about_means(summary), *others]
        return {
            "imports": table("imports", _imports(run, collected)),
            "jobs": table("jobs", []),
            "notices": pd.DataFrame(notices, columns=table("notices", []).columns),
        }

    context = AnalysisContext(
        folder, run, {}, {name: name for name in run.study.compilers}, {}, tables
    )
    distributions = _costs(
        [(entry, list(evenly_spaced(entry.samples))) for entry in entries if entry.samples]
    )
    return Source(context, distributions, about, given=of_features)


def imported_samples(folder: RunFolder) -> pd.DataFrame:
    """Those that the files hold, which few tools print."""
    entries = _collected(folder, folder.record()).entries
    return _costs([(entry, entry.samples) for entry in entries])


def _costs(arms: Sequence[tuple[Entry, Sequence[float]]]) -> pd.DataFrame:
    names = [*_ARM, "unit"]
    rows = ([*(getattr(e, name) for name in names), cost] for e, costs in arms for cost in costs)
    return pd.DataFrame(rows, columns=[*names, "cost"])


def _in_order(entries: Sequence[Entry], run: RunRecord) -> list[Entry]:
    study = run.study
    machines = list(dict.fromkeys(entry.machine for entry in entries))
    orders = {
        "machine": machines,
        "scheme": study.schemes,
        "operation": study.operations,
        "compiler": study.compilers,
        "variant": study.variants,
    }
    places = {key: {name: at for at, name in enumerate(names)} for key, names in orders.items()}
    return sorted(entries, key=lambda e: [at.get(getattr(e, k), -1) for k, at in places.items()])


def _row(entry: Entry) -> Row:
    row: Row = {key: getattr(entry, key) for key in (*_ARM, "unit", "flags", "implementation")}
    row |= {**entry.labels, **entry.values, "quality": IMPORTED}
    row |= {"varies": False, "upper_bound": False}
    if entry.subject == "threads":
        row |= {"threads": int(row["threads"]), "status": "ok"}
    if entry.subject == "balance":
        row |= {"statistic": AS_GIVEN, "standing": UNKNOWN, "mathematics": UNKNOWN}
    return row


def _builds(entries: Sequence[Entry]) -> Iterator[Row]:
    timed = (_row(entry) for entry in entries if entry.subject == "summary")
    unchecked = {"status": "ok", "reason": "imported, and not checked here"}
    for first, *_ in grouped_rows(timed, *BUILD).values():
        yield first | unchecked | {"symmetric": "", "checks": "", "emulated": False}


def _about_means(summary: pd.DataFrame) -> Iterator[Notice]:
    for machine, statistic in machine_statistics(summary).items():
        medians = summary["median"][summary["machine"] == machine]
        if statistic == "mean" and medians.notna().any():
            text = (
                f"On {machine}, {medians.isna().sum():,} of {len(medians):,} results have no median, "
                "so all its speedups and ranks are of means."
            )
            yield "warning", IMPORTED, text


def _speedups(summary: pd.DataFrame) -> Iterator[Row]:
    statistics = machine_statistics(summary)
    rivals = grouped_rows(records(summary), "machine", "scheme", "operation", "compiler")
    for (machine, *_), rows in rivals.items():
        for baseline, variant in combinations(rows, 2):
            speedup = baseline[statistics[machine]] / variant[statistics[machine]]
            yield {key: variant[key] for key in (*_ARM, "quality", "upper_bound")} | {
                "baseline": baseline["variant"],
                "speedup": speedup,
                "verdict": "unclear",  # as every ratio without an interval is
            }


def _sizes(given: Sequence[Row], run: RunRecord) -> Iterator[Row]:
    """Sizes that name no variant or compiler hold for each of the scheme's builds."""
    builds = grouped(run.builds, lambda build: build.scheme)
    kinds = {scheme.name: scheme.kind for scheme in run.schemes}
    sizes: dict[tuple[str, str, str], Row] = {}
    for row in sorted(given, key=lambda row: bool(row["variant"])):
        scheme, variant, compiler = row["scheme"], row["variant"], row["compiler"]
        fitting = [
            (build.variant, build.compiler)
            for build in builds.get(scheme, [])
            if variant in ("", build.variant) and compiler in ("", build.compiler)
        ]
        for variant, compiler in fitting or [(UNNAMED, row["compiler"] or UNKNOWN)]:
            named = {"variant": variant, "compiler": compiler, "kind": kinds[scheme]}
            sizes.setdefault((scheme, variant, compiler), {}).update(row | named)
    for row in sizes.values():
        sealed = row.get("ciphertext_bytes", row.get("signature_bytes"))
        known = sealed is not None and "public_key_bytes" in row
        yield row | ({"wire_bytes": row["public_key_bytes"] + sealed} if known else {})


def _imports(run: RunRecord, collected: Collected) -> Iterator[Mapping[str, object]]:
    for record, reading in zip(run.imports, collected.readings, strict=True):
        tool = reading.format
        yield {
            "file": f"raw/{record.file}",
            "tool": tool.name if tool else "table",
            "results": len(reading.found.entries),
            "options": " ".join(f"--{key} {value}" for key, value in record.options.items()),
            "meaning": tool.meaning if tool else "",
            "sha256": record.sha256,
        }
