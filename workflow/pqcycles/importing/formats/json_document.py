"""Reads the JSON in a tool's output."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pqcycles.importing.entries import Unreadable

Model = TypeVar("Model", bound=BaseModel)


def first_object(text: str, fix: str) -> Any:
    """Warnings, an assignment or the shell's prompt may come before or after it."""
    try:
        return json.JSONDecoder().raw_decode(text, max(0, text.find("{")))[0]
    except json.JSONDecodeError as error:
        raise Unreadable(f"not valid JSON ({error.msg}). {fix}.", f"line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise Unreadable(f"its JSON is nested too deeply, or has a huge number. {fix}.") from None


def validated(model: type[Model], item: object, place: str = "") -> Model:
    try:
        return model.model_validate(item)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "".join(f"{part}: " for part in first["loc"]) + first["msg"]
        raise Unreadable(f"{cause}. Import it unedited.", place) from None
