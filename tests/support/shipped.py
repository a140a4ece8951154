"""The catalogue as it is shipped."""

from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.util.places import ROOT

CATALOGUE = Catalogue(ROOT)
FAMILIES = {}
for _scheme in CATALOGUE.schemes.values():
    if _scheme.manifest.kind != "function":  # features/tls has the tests of those
        FAMILIES.setdefault(_scheme.manifest.family, []).append(_scheme)
SCHEMES = {scheme.name: scheme for schemes in FAMILIES.values() for scheme in schemes}
# One variant for each body of code.
DISTINCT_VARIANTS = ["ref", "avx2", "native", "native-avx2", "adx", "neon", "prebuilt"]
LIBRARIES = ["aws-lc", "boringssl", "openssl", "wolfssl", "libcrux", "rustcrypto"]


def plan_of(schemes, variants=DISTINCT_VARIANTS):
    """The plan of these schemes' distinct builds, with each entry beside its recipe."""
    given = {"schemes": list(schemes), "variants": variants}
    plan = make_plan(CATALOGUE, load_study(CATALOGUE, ("a test", given), "test"), "a test")
    return plan, [(e, plan.recipes[e.key]) for e in plan.run.builds if e.key in plan.recipes]
