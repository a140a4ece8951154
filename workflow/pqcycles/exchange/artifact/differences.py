"""Finds where a stored table differs from the one derived again."""

import csv
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

# Tables keep six digits, and another processor may round the last the other way.
ROUNDING = 2e-5
_NEGLIGIBLE = 1e-12
_NAMING = (
    "claim job machine scheme operation compiler factor baseline variant experiment threads topic"
)

Row = dict[str, str]


@dataclass
class Differences:
    changes: list[str] = field(default_factory=list)
    new_columns: list[str] = field(default_factory=list)  # which the stored table lacks


def read_csv(content: bytes) -> tuple[list[str], list[Row]]:
    text = io.StringIO(content.decode("utf-8-sig", errors="replace"), newline="")
    reader = csv.DictReader(text, restval="")
    return list(reader.fieldnames or []), list(reader)


def _alike(stored: str, derived: str) -> bool:
    try:
        return stored == derived or math.isclose(
            float(stored), float(derived), rel_tol=ROUNDING, abs_tol=_NEGLIGIBLE
        )
    except ValueError:
        return False


def _named(rows: list[Row], columns: list[str]) -> dict[tuple[str, int], Row]:
    """Rows with the same name are told apart by their order."""
    naming = [column for column in columns if column in _NAMING.split()]
    counts: dict[str, int] = {}
    named = {}
    for row in rows:
        name = " ".join(filter(None, (row[column] for column in naming)))
        counts[name] = counts.get(name, 0) + 1
        named[name, counts[name]] = row
    return named


def differences(stored: bytes, derived: bytes) -> Differences:
    try:
        old_columns, old_rows = read_csv(stored)
    except csv.Error as error:
        return Differences([f"it is not CSV ({error})"])
    new_columns, new_rows = read_csv(derived)
    shared = [column for column in old_columns if column in new_columns]
    changes = [f"the column {c[:80]} is not derived" for c in old_columns if c not in shared]
    changes += _changes(_named(old_rows, shared), _named(new_rows, shared), shared)
    return Differences(changes, [column for column in new_columns if column not in shared])


def _changes(
    stored: dict[tuple[str, int], Row], derived: dict[tuple[str, int], Row], columns: list[str]
) -> Iterator[str]:
    for key in stored | derived:
        name = f"{key[0][:200]} ({key[1]})" if key[1] > 1 or not key[0] else key[0][:200]
        if key not in derived:
            yield f"the raw samples give no row {name}"
        elif key not in stored:
            yield f"it lacks the row {name}"
        else:
            for column in columns:
                if not _alike(old := stored[key][column], new := derived[key][column]):
                    yield (
                        f"{name}: {column} is {old[:80] or 'empty'}, "
                        f"and the raw samples give {new[:80] or 'none'}"
                    )
