"""What titles and footnotes say about the unit of a table's costs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pqcycles.importing.entries import Found
from pqcycles.importing.tables.grid import Line
from pqcycles.importing.tables.sections import Section
from pqcycles.importing.vocabulary import PER_SECOND, RATE, known_unit, without_per_call
from pqcycles.util.numbers import listed

_NEARBY = 3  # remarks on each side of a table
_LONGEST_REMARK = 500
# Not just any `us`, `s` or `second`, and not the `3 seconds` for which a test ran.
_MENTION = re.compile(
    r"(?i)(?:\bin |[(\[]|units? ?[:=] ?|: (?!us\b)|^"
    r"|(?<!\d )\b(?=\w*(?:seconds|ticks|cycles|[nmu\u00b5\u03bc]sec)\b"
    r"|[nm\u00b5\u03bc]s\b))(\w+)"
)
_LINK = re.compile(r"\b\w+://\S+")
_COSTS = r"(?:tim(?:e|ing)|cost|latenc|result|value|number|count|figure|median|mean|average|speed)"
_FILLER = r"(?: (?:are|is|given|shown|reported|measured|expressed|all|below|above)){0,4}"
_DECLARATION = re.compile(
    rf"(?i)(?:\bunits? ?[:=] ?|{_COSTS}\w*{_FILLER},? in |[(\[](?:in )?|^(?:in )?)"
    r"(?:(?:thousands|millions) of )?(?:(?:cpu|clock) )?(\w+) ?(?:$|[)\]](?! ?[:=])|[.,;] ?(?!\d))"
)
_SCALE = re.compile(
    r"(?i)(?:\bin |[(\[]|: )(?:(thousand)|(million)|(billion))s?\b(?! of (?!(?:cpu |clock )?(?:cycles|ticks)))"
)
_SCALE_IN_DIGITS = re.compile(
    r"(?i)(?:(?<![a-z])[x\u00d7*/]|\bin|\bby|\bof|[(\[]) ?"
    r"(?:10\^[369]|10[\u00b3\u2076]|1e[36]|1(?:,?000)+s?(?=[)\]]|$| ?(?:cycles|ticks)))"
    r"|\b[km][ -](?:cycles|ticks)|\bkops\b|/ ?(?:ms|min)\b"
)


@dataclass(frozen=True)
class Stated:
    unit: str = ""
    scale: float = 1
    place: str = ""


def _text(line: Line) -> str:
    return _LINK.sub("", line.text[:_LONGEST_REMARK])


def _mentions(line: Line) -> list[str]:
    text, rates = PER_SECOND.subn(" ", without_per_call(_text(line)))
    words = (found[1] for found in _MENTION.finditer(text) if found.start() or found[0] == text)
    return [*filter(None, map(known_unit, words)), *([RATE] if rates else [])]


def _declares(line: Line, unit: str) -> bool:
    text = without_per_call(_text(line)).lstrip("#* ")
    if unit == RATE:
        return any(
            found[0][0].isalpha() and found[0][0] not in "pP" for found in PER_SECOND.finditer(text)
        )
    return unit in map(known_unit, _DECLARATION.findall(text))


def _scale(line: Line) -> float:
    found = _SCALE.search(_text(line))
    return 1000 ** (found.lastindex or 0) if found else 1


def nearby_remarks(section: Section) -> list[Line]:
    return [*section.above[-_NEARBY:], *section.among, *section.below[:_NEARBY]]


def stated_scale(section: Section, remarks: Sequence[Line], option: str, found: Found) -> Stated:
    """For a title such as `Cycle counts in thousands`. `remarks` are those of the whole file."""
    near = [line for line in nearby_remarks(section) if _scale(line) != 1]
    if len({_scale(line) for line in near}) == 1 and near[0] not in section.among:
        return Stated(scale=_scale(near[0]), place=near[0].place)
    for line in () if option else remarks:
        if _scale(line) != 1 or _SCALE_IN_DIGITS.search(_text(line)):
            found.doubt(
                f"this may scale the numbers of the table at {section.heading.place}. Say what they "
                "are with --unit, such as --unit kcycles or --unit cycles.",
                line.place,
            )
            break
    return Stated()


def stated_unit(section: Section, remarks: Sequence[Line], option: str, found: Found) -> Stated:
    """For a table whose columns give no unit. Only a title or footnote that is clear counts."""
    near = _units_in(nearby_remarks(section))
    among = set(map(id, section.among))
    declared = {
        unit: line.place
        for unit, lines in near.items()
        for line in reversed(lines)
        if _declares(line, unit) and id(line) not in among
    }
    is_interrupted = any(_mentions(line) for line in section.among)
    if len(declared) == 1 and (len(near) == 1 or not is_interrupted):
        [(unit, place)] = declared.items()
        return Stated("ticks" if (unit, option) == ("cycles", "ticks") else unit, place=place)
    if list(near) == ["cycles"]:
        return Stated()
    if declared and option and option not in declared:
        found.doubt(
            f"it states {listed(declared)}, which --unit contradicts.", min(declared.values())
        )
    for unit, lines in () if option else (near or _units_in(remarks)).items():
        if unit != "cycles":
            found.doubt(
                f"this mentions `{unit}`, and no column of the table at {section.heading.place} "
                "gives a unit. Say which it is, with --unit.",
                lines[0].place,
            )
            break
    return Stated()


def _units_in(lines: Iterable[Line]) -> dict[str, list[Line]]:
    units: dict[str, list[Line]] = {}
    for line in lines:
        for unit in _mentions(line):
            units.setdefault(unit, []).append(line)
    return units


def telling_remarks(sections: Sequence[Section]) -> list[Line]:
    """One remark of the file for each unit or scale that it mentions."""
    telling: dict[object, Line] = {}
    for line in (line for s in sections for line in (*s.above, *s.among, *s.below)):
        digits = bool(_SCALE_IN_DIGITS.search(_text(line)))
        telling.setdefault((frozenset(_mentions(line)), _scale(line), digits), line)
    return list(telling.values())
