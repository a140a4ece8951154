"""Going through a table row by row."""

from typing import Any

import pandas as pd

Row = dict[str, Any]  # one row; a table is always a DataFrame


def each_row(table: pd.DataFrame) -> list[Row]:
    names = [str(name) for name in table.columns]
    columns = (table.iloc[:, at].tolist() for at in range(len(names)))  # far quicker than to_dict
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
