"""Validates user input against a model, and describes the first mistake."""

import ast
import inspect
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, ErrorDetails

from pqcycles.model.names import match
from pqcycles.util.errors import BadInput


class Typed(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True
    )

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> dict[str, Any]:
        """Adds the keys' docstrings. `use_attribute_docstrings` would parse them at every start."""
        schema = handler(core_schema)
        properties = handler.resolve_ref_schema(schema)["properties"]
        for base in reversed(cls.__mro__):
            if issubclass(base, Typed) and inspect.get_annotations(base):
                for key, text in _docstrings(base).items():
                    properties[key]["description"] = text
        return schema

    @classmethod
    def spelled(cls, given: Mapping[Any, Any]) -> dict[str, Any]:
        """Returns `given` with canonical key names. A key with no value counts as absent."""
        result = {}
        for typed, value in given.items():
            key = match("key", str(typed), cls.model_fields)
            if key in result:
                raise ValueError(f"`{key}` is given twice. Keep one.")
            result[key] = value
        return {key: value for key, value in result.items() if value is not None}

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: Any) -> Any:
        return cls.spelled(given) if isinstance(given, Mapping) else given

    @classmethod
    def parse(cls, given: object, origin: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise BadInput(f"{origin}: {_describe(error.errors()[0])}") from None


def _docstrings(model: type) -> dict[str, str]:
    """The string that follows each of its own fields."""
    definition: Any = ast.parse(inspect.getsource(model)).body[0]
    return {
        ast.unparse(field.target): inspect.cleandoc(ast.literal_eval(following.value))
        for field, following in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr)
    }


def require_values(given: Mapping[Any, Any]) -> None:
    """For models in which treating a key with no value as absent would silently widen a choice."""
    for key, value in given.items():
        if value is None:
            raise ValueError(f"`{str(key)[:100]}` has no value. Give one, or remove the key.")


def _describe(error: ErrorDetails) -> str:
    keys = [str(part) for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    where = f"{'.'.join(keys)}: " if keys else ""
    context = error.get("ctx", {})
    limits = {"ge": "at least", "gt": "more than", "le": "at most"}
    if error["type"] == "missing":
        return f"`{'.'.join(keys)}` is missing. Add it."
    if error["type"] == "value_error":
        return where + str(context["error"])
    if error["type"] in ("model_type", "dict_type"):
        return where + "it must hold indented lines of the form `key: value`."
    if error["type"] == "too_short":
        return where + "it is empty. Give at least one."
    if error["type"] == "too_long":
        return where + f"more than the limit of {context['max_length']}."
    for bound, words in limits.items():
        if bound in context:
            given = str(error["input"])[:40]
            return where + f"it must be {words} {context[bound]:,.10g}, not {given}."
    return where + error["msg"].replace("Input should", "it should") + "."
