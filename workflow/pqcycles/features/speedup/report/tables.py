"""The tables that people read: a few columns of the CSV files, rounded and arranged."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.quality import IMPORTED, is_bound
from pqcycles.report import caveats
from pqcycles.report.caveats import ratio_cell
from pqcycles.report.document import Column, Table
from pqcycles.report.imported import given_costs
from pqcycles.report.view import View, unique
from pqcycles.util import numbers

_HEADINGS = {
    "scheme": "Scheme",
    "setting": "Setting",
    "operation": "Operation",
    "variant": "Variant",
    "step": "Step",
    "unit": "Unit",
}
_MOST_ACROSS = 4  # values with their intervals
_MOST_COSTS_ACROSS = 6


def _spread(
    name: str,
    caption: str,
    rows: pd.DataFrame,
    down: Sequence[str],
    across: str,
    cells: dict[str, str],
) -> Table:
    """A line for each value of `down`. Each value of `across` gets the columns `cells`, which
    maps a column of `rows` to its heading."""
    groups = sorted(unique(rows[across]), key=lambda group: across == "step" and group == TOTAL)
    found: dict[tuple[str, ...], dict[str, list[str]]] = {}
    for row in rows.to_dict("records"):
        key = tuple(row[column] for column in down)
        found.setdefault(key, {})[row[across]] = [row[column] for column in cells]
    lines = []
    above: tuple[str, ...] = ()
    for key, values in found.items():
        # A name that only repeats the one above is left out.
        names = [part * (key[: at + 1] != above[: at + 1]) for at, part in enumerate(key)]
        missing = [numbers.NONE] + [""] * (len(cells) - 1)
        lines.append(names + [cell for group in groups for cell in values.get(group, missing)])
        above = key
    columns = [Column(_HEADINGS[column]) for column in down] + [
        Column(heading, True, group) if len(cells) > 1 else Column(group or heading, True)
        for group in groups
        for heading in cells.values()
    ]
    return Table(name, caption, columns, lines)


def _keys(rows: pd.DataFrame, *columns: str) -> list[str]:
    return [column for column in columns if column != "setting" or any(rows[column])]


def _ratio_table(
    name: str, caption: str, rows: pd.DataFrame, keys: list[str], choices: list[str]
) -> Table:
    """The first of `choices` that fits goes across the page."""
    cells = {"value": "Speedup", "interval": "95% CI"}
    if (rows["quality"] == IMPORTED).all():  # which has no intervals, and so no verdicts
        rows, cells = rows.assign(verdict=""), {"value": "Speedup"}
    records = rows.to_dict("records")
    rows = rows.assign(
        value=list(map(ratio_cell, records)),
        interval=[numbers.ratio_interval(r["speedup"], r["ci_low"], r["ci_high"]) for r in records],
        nothing="",
    )
    across = next((key for key in choices if rows[key].nunique() <= _MOST_ACROSS), "nothing")
    down = [key for key in keys if key != across]
    meanings = [
        meaning
        for meaning, used in (
            ("= marks the verdict \u2018same\u2019", rows["verdict"] == "same"),
            ("? marks the verdict \u2018unclear\u2019", rows["verdict"] == "unclear"),
        )
        if used.any()
    ]
    caption += " Higher is better." + f" {'; '.join(meanings)}." * bool(meanings)
    caption += caveats.legend(records)
    return _spread(name, caption, rows, down, across, cells)


def speedup_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are some or all of the main step's."""
    if not rows.empty:
        caption = f"Speedup of {view.main_step} ({view.ratio_of(rows)}) on {view.where(rows)}."
        keys = _keys(rows, "scheme", "setting", "operation")
        choices = _keys(rows, "setting", "scheme", "operation")
        yield _ratio_table("speedups", caption, rows, keys, choices)


def factor_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if len(view.steps) > 1 and not rows.empty:
        records = rows.to_dict("records")
        rows = rows.assign(
            step=[
                TOTAL if row["factor"] == TOTAL else f"{row['baseline']} to {row['variant']}"
                for row in records
            ]
        )
        caption = (
            f"The factor ({view.ratio_of(rows)}) that each step from one variant to the next "
            f"brings, on {view.where(rows)}. The factors multiply to the total."
        ) + "".join(
            f" From {step.baseline} to {step.variant} is {step.gain}."
            for step in view.steps
            if step.gain
        )
        keys = _keys(rows, "scheme", "setting", "operation", "step")
        yield _ratio_table("factors", caption, rows, keys, ["step"])


def cost_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if rows.empty:
        return
    if view.analysis.run.imports:
        yield given_costs(rows, view.where(rows))
        return
    protocol = view.analysis.run.method.protocol
    value = "min_of_means" if protocol == "min-of-means" else "median"
    with_mean = rows["varies"].astype(bool) | (protocol == "repeat")
    records = rows.to_dict("records")
    cells = [
        caveats.cost(row, value) + f" ({caveats.bare_cost(row, 'mean')})" * mean
        for row, mean in zip(records, with_mean, strict=True)
    ]
    units = unique(rows["unit"])
    down = _keys(rows, "scheme", "setting", *["unit"] * (len(units) > 1), "operation")
    caption = (
        f"{view.statistic.capitalize()} {' or '.join(units)} per call on {view.where(rows)}. "
        "Lower is better."
        + " In brackets is the mean." * bool(with_mean.any())
        + caveats.legend(records, caveats.AT_MOST)
    )
    rows = rows.assign(value=cells, statistic=view.statistic.capitalize())
    if rows["variant"].nunique() <= _MOST_COSTS_ACROSS:
        yield _spread("summary", caption, rows, down, "variant", {"value": ""})
    else:
        yield _spread("summary", caption, rows, [*down, "variant"], "statistic", {"value": ""})


def mean_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are costs that vary."""
    if rows.empty:
        return
    records = rows.to_dict("records")
    rows = rows.assign(
        middle=[caveats.cost(row, "median") for row in records],
        middle_ci=[_cost_interval(row, "") for row in records],
        average=[caveats.cost(row, "mean") for row in records],
        average_ci=[_cost_interval(row, "mean_") for row in records],
        nothing="",
    )
    cells = {"middle": "Median", "middle_ci": "95% CI", "average": "Mean", "average_ci": "95% CI"}
    down = _keys(rows, "scheme", "setting", "operation", "variant", "unit")
    caption = f"Operations whose cost varies, on {view.where(rows)}. Lower is better."
    caption += caveats.legend(records, caveats.AT_MOST)
    yield _spread("means", caption, rows, down, "nothing", cells)


def _cost_interval(row: dict[Any, Any], prefix: str) -> str:
    ends = row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    return "" if is_bound(row) else numbers.count_interval(*ends)


def tail_table(view: View, rows: pd.DataFrame, note: str = "") -> Iterator[Table]:
    """`rows` are some or all of the view's `tailed`."""
    if rows.empty:
        return
    records = rows.to_dict("records")
    cells = {"median": "Median", "mean": "Mean", "p90": "p90", "p99": "p99"}
    rows = rows.assign(
        **{key: [caveats.cost(row, key) for row in records] for key in cells},
        samples=[f"{row['samples']:,.0f}" for row in records],
        nothing="",
    )
    units = unique(rows["unit"])
    down = _keys(rows, "scheme", "setting", "operation", "variant", *["unit"] * (len(units) > 1))
    caption = (
        f"The tail of the cost, in {' or '.join(units)} per call on {view.where(rows)}, for "
        "schemes with an operation that varies. One call in 10 costs more than p90, and one in 100 "
        f"more than p99, which takes several hundred samples to know.{note}"
        + caveats.legend(records, caveats.AT_MOST)
    )
    yield _spread("tails", caption, rows, down, "nothing", cells | {"samples": "Samples"})


def build_table(view: View) -> Iterator[Table]:
    builds = view.analysis.tables["builds"].fillna("")
    shown = ["machine", "scheme", "variant", "compiler", "flags", "status", "reason"]
    shown = [key for key in shown if any(builds[key])]
    if not builds.empty:
        columns = [Column(key.capitalize()) for key in shown]
        yield Table(
            "builds", "Each build and how it fared.", columns, builds[shown].to_numpy().tolist()
        )


def readable_tables(view: View) -> Iterator[Table]:
    yield from speedup_table(view, view.main)
    yield from factor_table(view, view.factors)
    yield from cost_table(view, view.costs)
    yield from mean_table(view, view.varying)
    yield from tail_table(view, view.tailed)
    yield from build_table(view)
