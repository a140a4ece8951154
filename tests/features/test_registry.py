"""What a feature declares is checked."""

import pandas as pd
import pytest

from pqcycles.analysis.columns import Columns
from pqcycles.features import cycles, registry
from pqcycles.features.cycles.tables import TABLES
from pqcycles.features.feature import Feature
from pqcycles.report.full_tables import is_numeric
from support.shapes import SHAPES

EVERY = dict.fromkeys(registry.columns(), pd.DataFrame())


def test_tables_are_derived_only_from_declared_tables_of_earlier_features(monkeypatch):
    monkeypatch.setattr(cycles, "FEATURE", Feature(reads=["constant_time", "fastest"]))
    readable = dict(registry.tables(EVERY))[TABLES[0]]
    assert {"summary", "cycles", "constant_time"} <= set(readable)
    for name in ("fastest", "constant_time_exceptions"):  # a later one, and an undeclared one
        with pytest.raises(LookupError, match=f"cycles does not declare that it reads {name}"):
            readable.get(name)


def test_a_column_needs_a_kind():
    with pytest.raises(LookupError, match="server_cost has no kind"):
        Columns.of({"new": "scheme cost server_cost"})


def test_the_flag_of_each_cost_is_a_column_of_its_table():
    for table, schema in registry.columns().items():
        if any(name.endswith("upper_bound") for name in schema.columns):
            marked = (own for own in schema.columns.values() if own.kind in ("cost", "ratio"))
            assert {own.flag for own in marked} <= set(schema.columns), table


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_no_name_or_text_is_a_measurement(analysis_of, shape):
    analysis = analysis_of(shape)
    for table, rows in analysis.tables.items():
        for name, column in analysis.columns[table].columns.items():
            if column.kind in ("name", "text") and rows[name].notna().any():
                assert not is_numeric(rows[name]), (table, name)
