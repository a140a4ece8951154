"""The terminal's table of every variant's cost, with the speedup of the last step."""

from collections.abc import Iterator
from itertools import groupby

from pqcycles.analysis.breadth import MOST_COMPILERS
from pqcycles.analysis.quality import is_bound
from pqcycles.report.cost_wording import beside, cost_name
from pqcycles.report.terminal import Stored, TextRow, TextTable, short_cost, trust_mark
from pqcycles.util import numbers
from pqcycles.wording.labels import label


def _summary(stored: Stored) -> Iterator[TextTable]:
    """One table per machine and compiler."""
    costs = stored.tables["summary"]
    steps = [row for row in stored.tables["factors"] if row["factor"] != "total"]
    if len({(row["baseline"], row["variant"]) for row in _last(steps).values()}) > 2:
        steps = []  # naming each scheme's own pair would take more than 80 columns
    if len({row["compiler"] for row in costs}) > MOST_COMPILERS:
        costs = [row for row in costs if row["compiler"] == costs[0]["compiler"]]
    for setting in dict.fromkeys(map(_setting, costs)):
        own = ([row for row in rows if _setting(row) == setting] for rows in (costs, steps))
        yield _table(setting, *own)


def _last(steps: list[TextRow]) -> dict[tuple[str, str], TextRow]:
    return {(row["scheme"], row["operation"]): row for row in steps}


def _setting(row: TextRow) -> str:
    return f"{row['machine']}, {row['compiler']}"


def _table(setting: str, costs: list[TextRow], steps: list[TextRow]) -> TextTable:
    costs = [row for row in costs if row["variant"] != "control"]
    variants = list(dict.fromkeys(row["variant"] for row in costs))
    last_step = _last(steps)
    crowded = any(map(trust_mark, costs))  # four variants with marks barely fit 80 columns
    over = "\nover" if crowded else " over"
    pairs = {f"{row['variant']}{over} {row['baseline']}" for row in last_step.values()}
    lines: list[list[str]] = []
    for scheme, of_scheme in groupby(costs, key=lambda row: row["scheme"]):
        lines.append([label(scheme)])
        for operation, rows in groupby(of_scheme, key=lambda row: row["operation"]):
            cells = {row["variant"]: _cost(row) for row in rows}
            step = last_step.get((scheme, operation))
            speedup = _speedup(step, named=len(pairs) > 1) if step else []
            lines.append([f" {operation}", *(cells.get(name, "-") for name in variants), *speedup])
    headings = ["operation", *variants]
    if steps:
        headings += [min(pairs) if len(pairs) == 1 else "speedup", "95%"]
    others = numbers.listed(beside(row) for row in costs if row["varies"] == "true")
    brackets = f"({others}), where the cost varies by design"
    return TextTable(
        f"{setting}: {cost_name(costs, costs[0]['unit'])} per call, lower is better",
        headings,
        lines,
        {"?": "? rests on an upper bound and is not an estimate", "(": brackets},
        ends_with_text=False,
        crowded=crowded,
        brevity=0,
    )


def _cost(row: TextRow) -> str:
    cost = trust_mark(row) + short_cost(row["cost"])
    if row["varies"] == "true":
        return f"{cost} ({trust_mark(row) if is_bound(row) else ''}{short_cost(row[beside(row)])})"
    return cost


def _ratio_mark(step: TextRow) -> str:
    return "?" if is_bound(step) else trust_mark(step)


def _speedup(step: TextRow, *, named: bool) -> list[str]:
    if not step["speedup"]:
        return []
    pair = f" {step['variant']} over {step['baseline']}" if named else ""
    ends = f"{float(step['ci_low']):.2f}-{float(step['ci_high']):.2f}" if step["ci_low"] else "-"
    return [f"{_ratio_mark(step)}{float(step['speedup']):.2f}x{pair}", ends]


TERMINAL = _summary
