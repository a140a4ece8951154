"""The study key `tls`, which chooses handshakes."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from pqcycles.features.tls.cases import CASES, CERTIFICATES, CLASSICAL, GROUPS, MODES, Case
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.names import match_all
from pqcycles.model.plan import Plan
from pqcycles.model.selector import SomeNames
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study
from pqcycles.model.typed import Typed, require_values


def _among(what: str, known: Collection[str]) -> AfterValidator:
    return AfterValidator(lambda names: match_all(what, names, known))


class Handshakes(Typed):
    """Every combination of these."""

    groups: Annotated[SomeNames, _among("group", GROUPS)] = list(GROUPS)
    certificates: Annotated[SomeNames, _among("certificate", CERTIFICATES)] = [
        CLASSICAL.certificate
    ]
    modes: Annotated[SomeNames, _among("mode", MODES)] = [CLASSICAL.mode]

    @classmethod
    def spelled(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        require_values(given)
        return super().spelled(given)


def _entries(given: object) -> object:
    entries = given if isinstance(given, list) else [given]
    if not all(isinstance(own, Mapping | Handshakes) for own in entries):
        raise ValueError(
            "write settings like {groups: X25519MLKEM768, certificates: ML-DSA-44, modes: full}, "
            "or a list of them."
        )
    return entries


class Keys(Study):
    tls: Annotated[
        list[Handshakes],
        Field(max_length=len(CASES)),
        BeforeValidator(_entries, json_schema_input_type=Handshakes | list[Handshakes]),
    ] = []
    """Time whole TLS 1.3 handshakes, besides any `schemes`."""


def _schemes(study: Keys) -> list[str]:
    each = (product(own.groups, own.certificates, own.modes) for own in study.tls)
    return [Case(*case).scheme for cases in each for case in cases]


def _check(plan: Plan, study: Keys, _: Catalogue) -> Plan:
    if CASES.keys() & plan.run.study.schemes:
        if not plan.run.protocol.shares_process:
            raise ValueError("TLS handshakes need the protocol `paired`. Remove `protocol`.")
        if others := list(plan.run.passes):
            raise ValueError(
                f"TLS handshakes can only be timed, and this study also asks for {others[0]}. "
                "Put that in a study of its own."
            )
    return plan


SETTINGS = Settings(Keys, _check, schemes=_schemes)
