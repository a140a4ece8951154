"""Going through a table row by row."""

from typing import Any

import pandas as pd

Row = dict[str, Any]  # one row; a table is always a DataFrame


def each_row(table: pd.DataFrame) -> list[Row]:
    return [{str(key): value for key, value in row.items()} for row in table.to_dict("records")]
