"""The list of features, and the modules that each offers (see docs/explanation/architecture.md).

They are imported only when they are needed, so that planning a study does not load pandas.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pqcycles.features.feature import Feature, Readable, Rows
from pqcycles.model.topics import Topic

if TYPE_CHECKING:
    import pandas as pd

    from pqcycles.analysis.columns import Columns
    from pqcycles.analysis.context import MakesTables
    from pqcycles.model.settings import Settings
    from pqcycles.report.parts import ReportParts
    from pqcycles.report.terminal import Line, Stored, TextTable
    from pqcycles.report.view import View
    from pqcycles.runner.gate.context import OwnGate
    from pqcycles.runner.passes import Pass

# In the order of the paper's appendix. A feature derives its tables after those before it.
FEATURES = (
    "constant_time",
    "prior_work",
    "speedup",
    "cycles",
    "survey",
    "libraries",
    "layouts",
    "compilers",
    "threads",
    "handshakes",
    "hardware",
    "instructions",
    "tls",
    "claims",
    "diagnostics",
)


def _offered(module: str, constant: str, features: Collection[str] = ()) -> dict[str, Any]:
    names = {feature: f"{__package__}.{feature}.{module}" for feature in features or FEATURES}
    return {
        feature: getattr(import_module(name), constant)
        for feature, name in names.items()
        if find_spec(name)
    }


def _declared(feature: str) -> Feature:
    return getattr(import_module(f"{__package__}.{feature}"), "FEATURE", Feature())


def _readable(feature: str, tables: Mapping[str, Rows], among: Collection[str]) -> Readable[Rows]:
    """The core's tables, the feature's own, and those that it declares of the features `among`."""
    from pqcycles.analysis.columns import COLUMNS

    owned = _offered("columns", "COLUMNS", [*among, feature])
    others = {name for own in owned.values() for name in own} & {*_declared(feature).reads}
    return Readable(feature, {*COLUMNS, *owned.get(feature, ()), *others}, tables)


def topics() -> dict[str, Topic]:
    every = (topic for feature in FEATURES for topic in _declared(feature).topics)
    return {topic.name: topic for topic in sorted(every, key=lambda topic: topic.rank)}


def settings() -> list[Settings[Any]]:
    return list(_offered("settings", "SETTINGS").values())


def gates() -> list[OwnGate]:
    return list(_offered("gate", "GATE").values())


def passes() -> dict[str, Pass]:
    offered = _offered("measure", "PASSES").values()
    return {name: run for own in offered for name, run in own.items()}


def columns() -> Columns:
    """Of every table of a run, the core's too."""
    from pqcycles.analysis.columns import COLUMNS, Columns

    every = (COLUMNS, *_offered("columns", "COLUMNS").values())
    return Columns(table for own in every for table in own.items())


def tables(
    so_far: Mapping[str, pd.DataFrame],
) -> Iterator[tuple[MakesTables, Mapping[str, pd.DataFrame]]]:
    """Each function that derives tables, with those of `so_far` that it may read."""
    for feature, own in _offered("tables", "TABLES").items():
        earlier = FEATURES[: FEATURES.index(feature)]
        yield from ((make, _readable(feature, so_far, earlier)) for make in own)


def reports(view: View) -> Iterator[tuple[ReportParts, View]]:
    """Each feature's report, with a view of the tables that it may read."""
    for feature, parts in _offered("report", "REPORT").items():
        own = _readable(feature, view.tables, FEATURES)
        yield parts, replace(view, analysis=replace(view.analysis, tables=own))


def summaries(stored: Stored) -> Iterator[TextTable | Line]:
    for feature, summarise in _offered("terminal", "TERMINAL").items():
        yield from summarise(stored._replace(tables=_readable(feature, stored.tables, FEATURES)))
