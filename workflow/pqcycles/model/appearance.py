"""The study keys that set how figures look, and how things are labelled and ordered."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from pqcycles.model.runfolder.appearance import CitationKeys, Font, Format
from pqcycles.model.typed import Typed
from pqcycles.model.values import TEXT_OR_LIST, Inches, Integer, Names, Points, one_of, words

Preset = Literal["default", "lncs", "ieee", "tches"]

_LONGEST_LABEL = 40


def _label(text: str) -> str:
    text = " ".join(text.split())
    if not text or len(text) > _LONGEST_LABEL or not text.isprintable():
        raise ValueError(f"a label is 1 to {_LONGEST_LABEL} printable characters.")
    return text


Label = Annotated[str, AfterValidator(_label)]
Formats = Annotated[
    list[Annotated[Format, one_of("format", Format)]],
    Field(min_length=1),
    BeforeValidator(words),
    TEXT_OR_LIST,
]


class AppearanceKeys(Typed):
    """Changing these never repeats a measurement. config/presets.yaml has the presets."""

    preset: Annotated[Preset, one_of("preset", Preset)] | None = None
    width: Inches | None = None
    """The width of a figure with several panels, such as 122mm."""
    column_width: Inches | None = None
    """The width of a figure with one panel."""
    height: Inches | None = None
    """The maximum height of a figure."""
    font: Annotated[Font, one_of("font", Font)] | None = None
    font_size: Annotated[Points, Field(ge=5, le=24)] | None = None
    formats: Formats | None = None
    dpi: Annotated[Integer, Field(ge=50, le=600)] | None = None
    labels: dict[str, Label] | None = None
    """A label to show in place of the name of a scheme, variant, operation, compiler or machine."""
    citations: dict[str, CitationKeys] | None = None
    """The BibTeX keys to cite after a name's label in LaTeX tables."""
    order: Names | None = None
    """These schemes come first. Rankings keep their own order."""
