"""A run's labels, and the order of its schemes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.model.yamlfile import read_mapping
from pqcycles.report.operations import known_operations
from pqcycles.report.view import differing_settings
from pqcycles.util.places import ROOT
from pqcycles.wording.labels import Label, capitalised

COMPILERS = {"gcc": "GCC", "clang": "Clang"}


def _default_labels(run: RunRecord) -> Iterator[tuple[str, Label]]:
    for name, known in known_operations(run).items():
        yield name, Label(capitalised(known.label), known.label)
    shipped = read_mapping(ROOT / "config" / "variants.yaml")["variants"]
    for name, variant in run.variants.items():
        # A run from before variants had labels gets that of the shipped variant, if it is the same.
        same = shipped.get(name, {}).get("description") == variant.description
        own = variant.label or (shipped[name].get("label", name) if same else name)
        # Within a sentence, the comma of "Portable C, -O3" would read as the end of the name.
        yield name, Label(own, own.replace(", -O", " at -O"))


def _compiler_labels(analysis: Analysis) -> Iterator[tuple[str, Label]]:
    for name in {*analysis.tables["builds"]["compiler"], *analysis.run.study.compilers}:
        if found := re.fullmatch(r"(gcc|clang)-([\d.]+)(?:-(\w+))?", name):
            target = f" for {found[3]}" if found[3] else ""
            own = f"{COMPILERS[found[1]]} {found[2]}{target}"
            yield name, Label(own, own)


def chosen_labels(run: RunRecord) -> dict[str, Label]:
    return {name: Label(own, own) for name, own in run.appearance.labels.items()}


def labels_of(analysis: Analysis) -> dict[str, Label]:
    """The author's labels over the default ones, and those of the view's `case` and `setting`."""
    defaults = dict([*_default_labels(analysis.run), *_compiler_labels(analysis)])
    uses = Counter(defaults.values())  # a label that two share would hide which is which
    labels = {name: own for name, own in defaults.items() if uses[own] == 1}
    labels |= chosen_labels(analysis.run)
    keys = ["scheme", *differing_settings(analysis)]
    for table in ("summary", "speedups"):
        for case in analysis.tables[table][keys].drop_duplicates().itertuples(index=False):
            for names in (case, case[1:]):
                own = ", ".join(labels[name].alone if name in labels else name for name in names)
                labels.setdefault(", ".join(names), Label(own, own))
    return labels


def in_chosen_order(analysis: Analysis) -> Analysis:
    run = analysis.run
    if not run.appearance.order:
        return analysis
    names = dict.fromkeys([*run.appearance.order, *(scheme.name for scheme in run.schemes)])
    places = {name: place for place, name in enumerate(names)}

    def ordered(name: str, rows: pd.DataFrame) -> pd.DataFrame:
        if "scheme" not in rows or analysis.columns[name].ranked:
            return rows
        keys = {"machine": rows["machine"].factorize()[0]} if "machine" in rows else {}
        order = pd.DataFrame(keys | {"scheme": rows["scheme"].map(places).to_numpy()})
        positions = order.sort_values([*keys, "scheme"], kind="stable").index
        return rows.iloc[positions].reset_index(drop=True)

    schemes = sorted(run.schemes, key=lambda scheme: places[scheme.name])
    study = run.study.model_copy(update={"schemes": [scheme.name for scheme in schemes]})
    return replace(
        analysis,
        run=run.model_copy(update={"schemes": schemes, "study": study}),
        tables={name: ordered(name, rows) for name, rows in analysis.tables.items()},
    )
