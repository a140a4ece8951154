"""How a user asks for figures to look, and for schemes to be named and ordered."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from pqcycles.model.typed import Typed
from pqcycles.model.values import Inches, Names, Points, Whole, one_of

Font = Literal["sans", "serif", "times", "computer-modern"]
Format = Literal["pdf", "svg", "png"]
Preset = Literal["default", "lncs", "ieee"]

_LONGEST_LABEL = 40


def _label(text: str) -> str:
    text = " ".join(text.split())
    if not text or len(text) > _LONGEST_LABEL or not text.isprintable():
        raise ValueError(f"a label is 1 to {_LONGEST_LABEL} printable characters.")
    return text


def _formats(given: object) -> object:
    words = " ".join(map(str, given if isinstance(given, list) else [given]))
    return words.translate(str.maketrans(",;.", "   ")).split()


Formats = Annotated[
    list[Annotated[Format, one_of("format", Format)]],
    Field(min_length=1),
    BeforeValidator(_formats),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]


class AppearanceKeys(Typed):
    """None of these measures again. config/presets.yaml has the presets."""

    preset: Annotated[Preset, one_of("preset", Preset)] | None = None
    width: Inches | None = None
    """Of a figure with several panels, such as 122mm."""
    column_width: Inches | None = None
    """Of a figure with one panel."""
    height: Inches | None = None
    """The most that a figure should take."""
    font: Annotated[Font, one_of("font", Font)] | None = None
    font_size: Annotated[Points, Field(ge=5, le=24)] | None = None
    formats: Formats | None = None
    dpi: Annotated[Whole, Field(ge=50, le=600)] | None = None
    labels: dict[str, Annotated[str, AfterValidator(_label)]] | None = None
    """What to call each scheme, where that is not its name."""
    order: Names | None = None
    """These schemes come first. Rankings keep their own order."""
