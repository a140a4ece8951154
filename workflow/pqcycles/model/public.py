"""A manifest's declaration that something which comes from a secret is public by design."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pqcycles.model.typed import Typed
from pqcycles.model.values import CName, Integer, Names

FindingKind = Literal["branch", "address", "division"]


class Public(Typed):
    """Gives either a `function` with its `operations`, or `secret_key_bytes`."""

    reason: Annotated[str, Field(min_length=1, max_length=500)]
    """Why an attacker may learn it. The report prints this."""
    function: CName | None = None
    """Without the prefix. The functions that it calls are not covered."""
    operations: Names = []
    called_from: CName | None = None
    """Covers the function only if this is one of its four nearest callers."""
    lines: Annotated[list[str], Field(max_length=32)] = []
    """The text of the lines that are covered, without the prefix. Without any, the whole function is."""
    kinds: list[FindingKind] = []
    """The kinds of finding that are covered. Without any, all are."""
    secret_key_bytes: tuple[Integer, Integer] | None = None
    """The first byte, and the one after the last."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.function) == bool(self.secret_key_bytes):
            raise ValueError("give either `function` or `secret_key_bytes`.")
        if self.function and not self.operations:
            raise ValueError("give the `operations` in which the function sees only public values.")
        if self.secret_key_bytes and (
            self.operations or self.lines or self.kinds or self.called_from
        ):
            raise ValueError("`secret_key_bytes` takes only a `reason`. Remove the other keys.")
        if self.secret_key_bytes and not 0 <= self.secret_key_bytes[0] < self.secret_key_bytes[1]:
            raise ValueError(
                "`secret_key_bytes` must be a first byte and a higher end, as in [0, 32]."
            )
        return self
