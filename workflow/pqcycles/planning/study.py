"""Loads a study, with every feature's keys, by layering it over the defaults."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import field_validator

from pqcycles.build.toolchains.architectures import (
    architecture_name,
    architectures,
    host_architecture,
)
from pqcycles.features import registry
from pqcycles.model.appearance import AppearanceKeys
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.names import folded, match
from pqcycles.model.study import Counts, Layer, Slurm, Study
from pqcycles.model.typed import Typed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.errors import BadInput, input_from

# A layer overrides single keys of these, and not the whole section.
_SECTIONS: dict[str, type[Typed]] = {"counts": Counts, "slurm": Slurm, "appearance": AppearanceKeys}
_ON_ARCHITECTURE = "on_architecture"


@cache
def study_model() -> type[Study]:
    bases = tuple(settings.keys for settings in reversed(registry.settings()))
    focus = field_validator("focus")(_known_topics)
    return type("Study", bases, {"__doc__": Study.__doc__, "__module__": __name__, "_focus": focus})


def _known_topics(names: list[str]) -> list[str]:
    return [match("topic", name, list(registry.topics())) for name in names]


def load_study(
    catalogue: Catalogue,
    given: Layer,
    name: str,
    under: Sequence[Layer] = (),
    over: Sequence[Layer] = (),
) -> Study:
    """In rising precedence, the layers are the defaults, `under`, `given` and `over`."""
    (shipped, defaults), *own = [
        (p, read_mapping(p)) for p in catalogue.config_files("config.yaml")
    ]
    study = _layered([(shipped, defaults | {"name": name}), *own, *under, given, *over])
    added = [name for settings in registry.settings() for name in settings.schemes(study)]
    if not added and not _has_schemes(given):
        raise BadInput(
            f"{given[0]}: `schemes` is missing. A study needs it, as in `schemes: [ML-KEM-768]`."
        )
    if any(map(_has_schemes, over)):
        return study
    return study.model_copy(
        update={"schemes": added + study.schemes if _has_schemes(given) else added}
    )


def _has_schemes(layer: Layer) -> bool:
    return any(folded(str(key)) == "schemes" and value for key, value in layer[1].items())


def _layered(layers: Iterable[Layer]) -> Study:
    """Each (origin, keys) overrides the earlier ones. An error names the layer that caused it."""
    merged: dict[str, Any] = {"schemes": "to come"}
    for origin, given in layers:
        merged = _merged(merged, given, origin)
        study = study_model().parse(merged, origin)
        merged.pop(_ON_ARCHITECTURE, None)
        # Each is checked on every host, so that a mistake does not wait for another machine.
        for name, keys in study.on_architecture.items():
            with input_from(f"{origin}: {_ON_ARCHITECTURE}"):
                architecture = match("architecture", architecture_name(name), architectures())
            where = f"{origin}: {_ON_ARCHITECTURE}: {name}"
            there = _merged(merged, keys, where)
            if _ON_ARCHITECTURE in there:
                raise BadInput(f"{where}: it holds another `{_ON_ARCHITECTURE}`. Remove that.")
            checked = study_model().parse(there, where)
            if architecture == host_architecture():
                merged, study = there, checked
    return study


def _merged(earlier: dict[str, Any], given: Mapping[str, Any], origin: object) -> dict[str, Any]:
    with input_from(origin):
        layer = study_model().spelled(given)
        for key, model in _SECTIONS.items():
            if isinstance(layer.get(key), Mapping):
                layer[key] = earlier.get(key, {}) | model.spelled(layer[key])
    return earlier | layer
