"""The columns of the tables of the check for timing leaks."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "constant_time": "machine scheme variant compiler operation verdict kind function file "
        "line detail",
        "constant_time_exceptions": "machine scheme variant compiler operation exception reason "
        "instructions",
    },
    keys="machine scheme operation compiler variant function",
    text="function file detail exception",
    number="line instructions",
)
table = COLUMNS.table
