"""What the terminal shows. Users' text is never read as markup."""

import sys
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table

from pqcycles.analysis.breadth import FEW_SCHEMES
from pqcycles.analysis.quality import is_bound
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.results import table_rows
from pqcycles.report.terminal import TRUST_MARKS, Line, TextTable, shown_statistic, trust_mark
from pqcycles.util import numbers

_WIDTH_IN_A_FILE = 160
_LEAST_ABBREVIATED = 1e7  # so that four variants of a slow scheme fit 80 columns


def console() -> Console:
    width = None if sys.stdout.isatty() else _WIDTH_IN_A_FILE
    return Console(markup=False, highlight=False, emoji=False, width=width)


def say(text: str, style: str | None = None) -> None:
    console().print(text, style=style, soft_wrap=True)


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow")


def new_table(title: str, *columns: str) -> Table:
    table = Table(
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for column in columns:
        table.add_column(column, overflow="fold")
    return table


def show_results(folder: RunFolder) -> None:
    parts = [part for summarise in registry.summaries() for part in summarise(folder)]
    tables = [part for part in parts if isinstance(part, TextTable)]
    # With many schemes a ranking stands in for the table of every variant.
    ranked = {scheme for table in tables for scheme in table.ranked}
    many = ranked if len(ranked) > FEW_SCHEMES else set()
    summary = [row for row in table_rows(folder, "summary") if row["scheme"] not in many]
    steps = [
        row
        for row in table_rows(folder, "factors")
        if row["factor"] != "total" and row["scheme"] not in many
    ]
    if ranked and len({(row["baseline"], row["variant"]) for row in steps}) > 1:
        steps = []  # naming each scheme's own pair would pass 80 columns
    for machine, compiler in dict.fromkeys((row["machine"], row["compiler"]) for row in summary):
        here = [
            [row for row in rows if (row["machine"], row["compiler"]) == (machine, compiler)]
            for rows in (summary, steps)
        ]
        console().print(_main_table(f"{machine}, {compiler}", *here))
    for table in tables:
        console().print(_text_table(table))
    for line in (part for part in parts if isinstance(part, Line)):
        say(*line)
    for notice in table_rows(folder, "notices"):
        if notice["level"] == "warning":
            warn(notice["text"])
        else:
            say(f"Note: {notice['text']}")
    say(f"Tables: {folder.tables}")
    say(f"Browse: {folder.path / 'report.html'}")
    say(f"Paper:  {folder.paper}", "bold")


def _text_table(given: TextTable) -> Table:
    table = new_table(given.title, *given.headings)
    for column in table.columns[1:-1]:
        column.justify, column.no_wrap = "right", True
    for line in given.lines:
        table.add_row(*line)
    table.caption = given.legend or None
    return table


def _main_table(title: str, summary: list[dict[str, str]], steps: list[dict[str, str]]) -> Table:
    summary = [row for row in summary if row["variant"] != "control"]
    variants = list(dict.fromkeys(row["variant"] for row in summary))
    last_step = {(row["scheme"], row["operation"]): row for row in steps}
    pairs = {f"{row['variant']} over {row['baseline']}" for row in last_step.values()}
    statistic = shown_statistic(summary)
    column = statistic
    if all(row["min_of_means"] for row in summary):  # of which the speedups are the quotients
        statistic, column = "least mean", "min_of_means"
    summary = [row | {"cost": row[column]} for row in summary]
    what = f"{statistic} {summary[0]['unit']} per call"
    table = new_table(f"{title}: {what}, lower is better", "operation")
    crowded = any(map(trust_mark, summary))  # four variants with marks barely fit 80 columns
    table.show_edge = not crowded
    for heading in (
        *variants,
        *([min(pairs) if len(pairs) == 1 else "speedup", "95%"] if steps else []),
    ):
        shown = heading.replace(" over ", "\nover ") if crowded else heading
        table.add_column(shown, justify="right", overflow="fold")
    for scheme, of_scheme in groupby(summary, key=lambda row: row["scheme"]):
        table.add_row(scheme, style="bold")
        for operation, rows in groupby(of_scheme, key=lambda row: row["operation"]):
            cells = {row["variant"]: _cost(row) for row in rows}
            step = last_step.get((scheme, operation))
            speedup = _speedup(step, named=len(pairs) > 1) if step else []
            table.add_row(
                f" {operation}", *(cells.get(variant, "-") for variant in variants), *speedup
            )
    legend = TRUST_MARKS | {"(": "(mean), where the cost varies by design"}
    legend["?"] = "? rests on an upper bound, and is no estimate"
    marks = "".join([*map(_cost, summary), *map(_ratio_mark, last_step.values())])
    table.caption = "; ".join(text for mark, text in legend.items() if mark in marks) or None
    return table


def _number(text: str) -> str:
    if float(text) >= _LEAST_ABBREVIATED:
        return numbers.compact(float(text))
    return f"{float(text):,.{0 if float(text) >= 100 else 1}f}"


def _cost(row: dict[str, str]) -> str:
    mean = (
        f" ({trust_mark(row) * is_bound(row)}{_number(row['mean'])})"
        if row["varies"] == "true"
        else ""
    )
    return trust_mark(row) + _number(row["cost"]) + mean


def _ratio_mark(step: dict[str, str]) -> str:
    return "?" if is_bound(step) else trust_mark(step)


def _speedup(step: dict[str, str], *, named: bool) -> list[str]:
    if not step["speedup"]:
        return []
    pair = f" {step['variant']} over {step['baseline']}" * named
    interval = (
        f"{float(step['ci_low']):.2f}-{float(step['ci_high']):.2f}" if step["ci_low"] else "-"
    )
    return [f"{_ratio_mark(step)}{float(step['speedup']):.2f}x{pair}", interval]
