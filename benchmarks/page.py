"""Writes the manual's table of current figures, and the README's headline."""

import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.findings import Finding

PAGE = Path("docs", "reference", "benchmark.md")
_HEADLINE = re.compile(r"(?<=<!-- headline -->\n).*?(?=\n<!-- /headline -->)", re.DOTALL)
_MET = {True: "yes", False: "**no**"}


def table(findings: Sequence[Finding]) -> str:
    rows = [
        f"| {own.measure} | {own.result} | {own.target} | {_MET[own.met]} |" for own in findings
    ]
    return "\n".join(["| Measure | Result | Target | Met |", "|---|---|---|---|", *rows])


def publish(root: Path, findings: Sequence[Finding], host: str, origin: str) -> None:
    """`origin` is a sentence that names the commit and the options."""
    headline = " ".join([f"On {host}:", *(own.headline for own in findings if own.headline)])
    (root / PAGE).write_text(
        "# Current figures\n\n"
        f"`make benchmark` writes this page. {origin} "
        "[Performance](../explanation/performance.md) explains the measures.\n\n"
        f"{headline}\n\n{table(findings)}\n"
    )
    readme = root / "README.md"
    readme.write_text(_HEADLINE.sub(lambda _: headline, readme.read_text()))
