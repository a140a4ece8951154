"""Resolves a study's claims into the cases that they are about."""

from collections.abc import Sequence

from pqcycles.features import registry
from pqcycles.features.claims.keys import QUANTITIES, Claim
from pqcycles.features.claims.statement import statement
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.names import folded, match, match_all
from pqcycles.model.runfolder.records import ClaimRecord, RunRecord


def with_claims(run: RunRecord, claims: Sequence[Claim], catalogue: Catalogue) -> RunRecord:
    """Rejects unknown names, but accepts names that the study leaves out.

    A copy of a study can then be narrowed, and the verdict on such a claim is unclear.
    """
    records = []
    for number, claim in enumerate(claims, start=1):
        try:
            records.append(_record(claim, run, catalogue))
        except ValueError as error:
            raise ValueError(f"claims: claim {number}: {error}") from None
    return run.model_copy(update={"claims": records})


def claims_beyond(run: RunRecord) -> list[int]:
    """Returns the numbers of the claims that name something which the study leaves out."""
    study = run.study
    return [
        number
        for number, claim in enumerate(run.claims, start=1)
        if not claim.schemes
        or {*claim.schemes, claim.baseline_scheme} - {None, *study.schemes}
        or {claim.variant, claim.baseline} - {None, *study.variants}
        or {*claim.operations} - {*study.operations}
    ]


def _record(claim: Claim, run: RunRecord, catalogue: Catalogue) -> ClaimRecord:
    operations = dict.fromkeys(name for s in catalogue.schemes.values() for name in s.operations)
    variant = claim.variant and match("variant", claim.variant, catalogue.variants)
    other = claim.baseline_scheme and match("scheme", claim.baseline_scheme, catalogue.schemes)
    baseline = claim.baseline and match("variant", claim.baseline, catalogue.variants)
    if baseline and baseline == variant and not other:
        raise ValueError(f"it compares {variant} with itself. Name another `baseline`.")
    table = "summary" if other else QUANTITIES[claim.quantity].table
    columns = registry.columns()[table].columns if claim.where else {}
    low, high = claim.limits
    named = match_all("scheme", claim.schemes or [], catalogue.schemes)
    record = ClaimRecord(
        statement="",
        published=claim.published,
        quantity=claim.quantity,
        low=low,
        high=high,
        variant=variant,
        baseline=baseline or (other and variant),
        baseline_scheme=other,
        schemes=named,
        operations=match_all("operation", claim.operations or [], operations),
        compilers=[c for name in claim.compilers or [] for c in _compilers(name, run)],
        where={match("column", key, columns): value for key, value in claim.where.items()},
    )
    schemes = named or covered_schemes(record, run)
    return record.model_copy(update={"schemes": schemes, "statement": statement(record, named)})


def _compilers(name: str, run: RunRecord) -> list[str]:
    """As in the study's own `compilers`, gcc-13 stands for gcc-13.3.0."""
    known = run.study.compilers
    begun = [full for full in known if f"{folded(full)}.".startswith(f"{folded(name)}.")]
    return begun or [match("compiler", name, known)]


def covered_schemes(claim: ClaimRecord, run: RunRecord) -> list[str]:
    """The schemes that a claim is about if it names none."""
    compiled = {(entry.scheme, entry.variant) for entry in run.builds if not entry.lacking}
    offered = {scheme.name: scheme.operations for scheme in run.schemes}

    def is_timed(scheme: str) -> bool:
        builds = {(scheme, claim.variant), (claim.baseline_scheme or scheme, claim.baseline)}
        return (
            scheme != claim.baseline_scheme
            and all(build in compiled for build in builds if build[1])
            and (not claim.operations or bool({*claim.operations} & {*offered.get(scheme, [])}))
        )

    return list(filter(is_timed, offered))
