"""The terminal's view of a study of threads: one line per build and thread count."""

from collections.abc import Iterator

from pqcycles.features.threads.stored import PASS, SINGLE
from pqcycles.report.terminal import Stored, TextRow, TextTable, trust_mark
from pqcycles.util import numbers


def thread_summaries(stored: Stored) -> Iterator[TextTable]:
    """One table per machine and compiler, which shows each scheme's last operation."""
    if PASS not in stored.run.passes:
        return
    settings: dict[tuple[str, str], dict[str, list[TextRow]]] = {}
    for row in stored.tables["threads"]:
        if row["experiment"] == SINGLE:
            builds = settings.setdefault((row["machine"], row["compiler"]), {})
            builds.setdefault(f"{row['scheme']} {row['variant']}", []).append(row)
    for (machine, compiler), builds in settings.items():
        lines = [line for build, rows in builds.items() for line in _lines(build, rows)]
        shown = numbers.listed(rows[-1]["operation"] for rows in builds.values())
        workers = next(iter(builds.values()))[0]["workers"]
        yield TextTable(
            f"{machine}, {compiler}: {shown} on many {workers}",
            ["build", workers, "slowdown", "calls/s", "latency", "placement"],
            lines,
            note="slowdown: mean (largest); latency: normalised",
        )


def _lines(build: str, rows: list[TextRow]) -> Iterator[list[str]]:
    if rows[0]["status"] != "ok":
        yield [build, "", "", "", "", rows[0]["status"]]
        return
    for number, row in enumerate(r for r in rows if r["operation"] == rows[-1]["operation"]):
        mean, most, latency = (
            f"{float(row[key]):.2f}" if row[key] else "-"
            for key in ("mean_slowdown", "max_slowdown", "normalised_latency")
        )
        yield [
            "" if number else build,
            row["threads"],
            f"{trust_mark(row)}{mean} ({most})",
            numbers.compact(float(row["operations_per_second"])),
            latency,
            row["placement"],
        ]


TERMINAL = thread_summaries
