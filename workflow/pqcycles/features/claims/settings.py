"""The study key `claims`."""

from collections.abc import Iterator

from pqcycles.features.claims.keys import Claims
from pqcycles.features.claims.resolve import claims_beyond, with_claims
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study
from pqcycles.util.numbers import listed


class Keys(Study):
    claims: Claims = []
    """Statements that the results are checked against."""


def _extend(plan: Plan, study: Keys, catalogue: Catalogue) -> Plan:
    return plan.model_copy(update={"run": with_claims(plan.run, study.claims, catalogue)})


def _warnings(plan: Plan) -> Iterator[str]:
    if beyond := claims_beyond(plan.run):
        yield (
            "The study does not time everything that is named in "
            f"{listed(f'claim {number}' for number in beyond)}, so the verdict will be `unclear`."
        )


SETTINGS = Settings(Keys, _extend, _warnings)
