"""An entry of a study's `claims`: the range in which a ratio is said to lie."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from pqcycles.model.names import match
from pqcycles.model.selector import SomeNames
from pqcycles.model.typed import Typed, require_values
from pqcycles.model.values import Fraction, parse_number
from pqcycles.util.errors import BadInput
from pqcycles.util.text import plain_characters

MAX_CLAIMS = 200
SPEEDUP = "speedup"


class Quantity(NamedTuple):
    """A column of a table, with the columns of its interval."""

    table: str
    low: str
    high: str
    words: str  # with the names of operations in braces


QUANTITIES = {
    SPEEDUP: Quantity("speedups", "ci_low", "ci_high", "the speedup"),
    **{
        name: Quantity("balance", f"{name}_ci_low", f"{name}_ci_high", words)
        for name, words in {
            "decaps_over_encaps": "{decaps} over {encaps}",
            "keygen_plus_decaps_over_encaps": "{keygen} plus {decaps}, over {encaps},",
        }.items()
    },
    "mean_slowdown": Quantity("threads", "ci_low", "ci_high", "the threads' mean slowdown"),
    "normalised_latency": Quantity(
        "threads", "latency_ci_low", "latency_ci_high", "the normalised latency"
    ),
}


Range = tuple[float | None, float | None]
_TIMES = r" ?(\d+(?:[.,]\d+)?|[.,]\d+) ?(?:x|\u00d7|times)? ?"
_RANGES = (
    rf"(?:from|between)?{_TIMES}(?:to|and|-|\u2014|\.\.){_TIMES}",
    rf"(?:at least|>=?|\u2265){_TIMES}()",
    rf"(?:at most|<=?|\u2264)(){_TIMES}",
)


def _range(given: object) -> Range:
    written = " to ".join(map(str, given)) if isinstance(given, list) else str(given)
    text = " ".join(plain_characters(written[:100]).lower().split())
    if not (found := next(filter(None, (re.fullmatch(form, text) for form in _RANGES)), None)):
        raise ValueError(f"`{text}` is not a range. Write 3 to 9, at least 3, or at most 9.")
    low, high = (parse_number(end) if end else None for end in found.groups())
    if low is not None and high is not None and low >= high:
        raise ValueError(f"in `{text}` the first number must be the smaller.")
    return low, high


WrittenRange = Annotated[Range, PlainValidator(_range, json_schema_input_type=str | list[float])]

_EXAMPLE = "{variant: avx2, baseline: ref, operations: decaps, speedup: 3 to 9}"
_SINGULARS = {"scheme": "schemes", "operation": "operations", "compiler": "compilers"}


class Claim(Typed):
    """A claim covers every scheme, operation and compiler unless it names some."""

    variant: str | None = None
    baseline: str | None = None
    """The variant to compare with."""
    baseline_scheme: str | None = None
    """The scheme to compare with."""
    schemes: SomeNames | None = None
    operations: SomeNames | None = None
    compilers: SomeNames | None = None
    speedup: WrittenRange | None = None
    """The baseline's cost over the variant's: 3 to 9, at least 3, or at most 9."""
    within: Annotated[Fraction, Field(gt=0)] | None = None
    """The largest share by which the slower of the two may exceed the faster."""
    quantity: Annotated[str, BeforeValidator(lambda v: match("quantity", str(v), QUANTITIES))] = (
        SPEEDUP
    )
    range: WrittenRange | None = None
    """The range in which the quantity lies."""
    where: dict[str, str] = {}
    """Values that other columns of the quantity's table must have."""
    published: Annotated[str, Field(max_length=200)] = ""
    """Who made the claim, if it is somebody else's."""

    @classmethod
    def spelled(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        keys = [_SINGULARS.get(str(key).lower(), key) for key in given]
        if len(set(keys)) < len(keys):
            raise ValueError("a key is given both with and without its final s. Keep one.")
        require_values(given)
        return super().spelled(dict(zip(keys, given.values(), strict=True)))

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if sum(limit is not None for limit in (self.speedup, self.within, self.range)) != 1:
            raise ValueError(f"give one of `speedup`, `within` and `range`, as in {_EXAMPLE}.")
        compares = self.baseline or self.baseline_scheme
        if self.quantity != SPEEDUP and (compares or not self.range):
            raise ValueError(f"{self.quantity} takes a `range`, and no baseline.")
        if self.quantity == SPEEDUP and not (self.variant and compares):
            raise ValueError(f"give `variant`, and `baseline` or `baseline_scheme`: {_EXAMPLE}.")
        return self

    @property
    def limits(self) -> Range:
        if self.within:
            return 1 / (1 + self.within), 1 + self.within
        return self.speedup or self.range or (None, None)


def _claims(given: object) -> list[Claim]:
    items = given if isinstance(given, list) else [given]
    if len(items) > MAX_CLAIMS:
        raise ValueError(f"more than the limit of {MAX_CLAIMS}.")
    claims = []
    for number, item in enumerate(items, start=1):
        if not isinstance(item, Mapping):
            raise ValueError(f"claim {number} must have keys and values, as in {_EXAMPLE}.")
        try:
            claims.append(Claim.parse(item, f"claim {number}"))
        except BadInput as error:
            raise ValueError(str(error)) from None
    return claims


Claims = Annotated[list[Claim], PlainValidator(_claims, json_schema_input_type=Claim | list[Claim])]
