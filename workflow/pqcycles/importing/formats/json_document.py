"""Reads the JSON in a tool's output."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pqcycles.importing.entries import Unreadable, numbered_lines

_START = re.compile(r'\{\s*"')
Model = TypeVar("Model", bound=BaseModel)


def json_objects(text: str, fix: str) -> Iterator[dict[str, Any]]:
    """Warnings, an assignment or the shell's prompt may come before, between or after them."""
    end = 0
    while start := _START.search(text, end):
        try:
            document, end = json.JSONDecoder().raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise Unreadable(
                f"not valid JSON ({error.msg}). {fix}.", f"line {error.lineno}"
            ) from None
        except (RecursionError, ValueError):
            raise Unreadable(
                f"its JSON is nested too deeply, or has a huge number. {fix}."
            ) from None
        yield document


def places_of(key: str, text: str) -> Iterator[str]:
    """The line of each use of a key."""
    lines = numbered_lines(text)
    return (place for place, line in lines for _ in re.finditer(rf'"{key}"\s*:', line))


def validated(model: type[Model], item: object, place: str = "") -> Model:
    try:
        return model.model_validate(item)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "".join(f"{part}: " for part in first["loc"]) + first["msg"]
        raise Unreadable(f"{cause}. Import it unedited.", place) from None
