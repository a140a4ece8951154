"""Edits that only move code, and so must not change a cost."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from benchmarks.findings import Effort, Finding
from benchmarks.rig import Rig

_SCHEME, _FOLDER = "ML-KEM-768", "pqclean/crypto_kem/ml-kem-768"
_ALLOWED = 0.005


def reorder(folder: Path, seed: int) -> None:
    """Renames every source file, which changes the order of linking."""
    draws = random.Random(seed)
    for file in sorted(folder.glob("*.[cS]")):
        file.rename(file.with_name(f"{draws.randrange(1000):03}_{file.name}"))


def _add_a_function(folder: Path) -> None:
    (folder / "0_unused.c").write_text("int unused(int x) { return x * 3329 + (x >> 3); }\n")


def _costs(rig: Rig, name: str, edit: Callable[[Path], None]) -> "pd.Series[float]":
    source = rig.copy_of(_SCHEME, name, ["ref", "avx2"], [_FOLDER, "pqclean/common"], inner=True)
    for implementation in ("clean", "avx2"):
        edit(source / _FOLDER / implementation)
    summary = rig.run(schemes=name, seed=1).tables["summary"]
    return summary.query("variant != 'control'").set_index(["operation", "variant"])["cost"]


def moved_code(rig: Rig, _: Effort) -> Iterator[Finding]:
    before = _costs(rig, "Unedited", lambda _: None)
    for name, what, edit in (
        ("Reordered", "reordering the source files", lambda folder: reorder(folder, 0)),
        ("Longer", "adding an unused function", _add_a_function),
    ):
        change = (_costs(rig, name, edit) / before - 1).abs()
        yield Finding(
            f"Change in the {len(change)} costs of {_SCHEME} after {what}",
            f"{(change <= _ALLOWED).sum()} within {_ALLOWED:.1%}; median {change.median():.2%}, "
            f"worst {change.max():.2%}",
            f"{_ALLOWED:.1%}",
            bool(change.max() <= _ALLOWED),
        )
