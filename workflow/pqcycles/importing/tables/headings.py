"""Finds a plain table's heading, and what each of its columns holds."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from pqcycles.importing.entries import COSTS, Subject, Unreadable
from pqcycles.importing.tables.grid import Line
from pqcycles.importing.vocabulary import (
    PER_SECOND,
    RATE,
    UNIT_CHOICES,
    base_unit,
    known_operation,
    known_unit,
    synonyms,
    without_per_call,
)
from pqcycles.model.names import folded
from pqcycles.util.grouping import grouped

NAMES = synonyms(
    scheme="algorithm algo alg primitive parameterset",
    operation="op function",
    machine="host platform node device",
    variant="implementation impl",
    flags="cflags compilerflags",
    compiler="",
    unit="units",
    kind="",
    baseline="",
    experiment="",
    threads="",
    placement="",
    trial="run rep repetition iteration iter sample round",
    benchmark="",
    ignore="",
)
NUMBERS: dict[Subject, dict[str, str]] = {
    "summary": synonyms(
        q1="p25 firstquartile lowerquartile",
        median="med p50 q2",
        q3="p75 thirdquartile upperquartile",
        mean="average avg avr ave",
        p90="",
        p99="",
        stq2="stabilisedmedian stabilizedmedian",
        samples="n",
    ),
    "sizes": synonyms(
        public_key_bytes="pkbytes",
        secret_key_bytes="skbytes",
        ciphertext_bytes="ctbytes",
        signature_bytes="sigbytes",
        code_bytes="",
        stack_bytes="",
        heap_bytes="",
    ),
    "speedups": synonyms(speedup=""),
    "balance": synonyms(keygen_plus_decaps_over_encaps="", decaps_over_encaps=""),
    "threads": synonyms(mean_slowdown="", max_slowdown="", normalised_latency="normalizedlatency"),
}
_HOLDS = NAMES | {word: name for words in NUMBERS.values() for word, name in words.items()}
_RATIO = re.compile(r"(.{1,100}?)[_ ]over[_ ](.{1,100})", re.IGNORECASE)
_SCALE = re.compile(
    r"(?i)(?P<mcycles>million|10\^6|1e6|1,?000,?000|\bM\b)|(?P<kcycles>thousand|10\^3|1e3|1,?000\b|\bk\b)"
    r"|billion|10\^|\b[kmg]ops|/ ?(?:[mun]s|min)\b"
)
_NAMING = {word for word, name in NAMES.items() if name in ("scheme", "operation")}
MAY_BE_HEADING = re.compile(r"(?i)(?<![a-z])(scheme|alg|primitive|parameter|op|function)")
OPERATIONS_PER_WHAT = "ops"  # the unit of a heading such as `mean_ops`


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    holds: str = ""  # one of our columns
    unit: str = ""
    operation: str = ""  # in a table with one column per operation
    pair: tuple[str, str] | None = None  # baseline and variant, of a heading `A_over_B`
    is_mapped: bool = False  # by --columns

    @property
    def is_known(self) -> bool:
        return bool(self.holds or self.operation or self.unit)


def column(at: int, heading: str) -> Column:
    """`Median (cycles)`, `median_ns`, `keygen mean [us]` and `ref_over_avx2` are all understood."""
    words = re.findall(r"[^\W_]+", heading[:200])
    if holds := _HOLDS.get(folded("".join(words))):
        return Column(at, heading, holds)
    if ratio := _RATIO.fullmatch(heading):
        return Column(at, heading, "speedup", pair=(ratio[1], ratio[2]))
    holds, unit, rest = _parts(heading)
    # On its own, `Signature` is more often a size.
    if operation := known_operation(
        "sign" if folded(rest) == "signature" and (holds or unit) else rest
    ):
        return Column(at, heading, holds, unit, operation)
    if not rest:
        return Column(at, heading, holds, unit)
    holds = _HOLDS.get(folded(rest), "")
    return Column(at, heading, holds, unit) if holds in COSTS else Column(at, heading)


def _parts(heading: str) -> tuple[str, str, str]:
    """Its statistic, its unit, and what else it says."""
    words, unit = _without_unit(heading[:200])
    words = [word for word in words if word.lower() not in ("time", "latency", "in", "of")]
    statistics = [word for word in words if _HOLDS.get(word.lower()) in COSTS]
    rest = "".join(word for word in words if word not in statistics[:1])
    return _HOLDS[statistics[0].lower()] if statistics else "", unit, rest


def _without_unit(heading: str) -> tuple[list[str], str]:
    """The other words of a heading, and its unit, which may take two words."""
    rest, rates = PER_SECOND.subn(" ", without_per_call(heading))
    words = re.findall(r"[^\W_]+", rest)
    if rates:
        return [word for word in words if word.lower() not in ("throughput", "rate")], RATE
    for length in (2, 1):
        for start in reversed(range(len(words) - length + 1)):
            own = "".join(words[start : start + length])
            if unit := OPERATIONS_PER_WHAT if own.lower() == "ops" else known_unit(own):
                return words[:start] + words[start + length :], unit
    return words, ""


def column_meanings(option: str) -> dict[str, str]:
    """What --columns says that each heading means. A heading may have commas in it."""
    meanings = {}
    for item in filter(None, re.split(r",(?=[^,=]*=)", option)):
        meaning, _, heading = (part.strip() for part in item.partition("="))
        if not heading or not column(0, meaning).is_known:
            raise Unreadable(
                f"--columns: `{item[:60]}` is not valid. Write MEANING=HEADING, where MEANING is an "
                f"operation, a statistic such as median, or one of {', '.join(dict.fromkeys(NAMES.values()))}."
            )
        meanings[folded(heading)] = meaning
    return meanings


def columns_of(line: Line) -> list[Column]:
    columns = []
    for at, heading in enumerate(map(str, line.cells)):
        meaning = line.meanings.get(folded(heading)) or line.meanings.get(f"#{at + 1}")
        columns.append(_mapped(at, heading, meaning) if meaning else column(at, heading))
    return columns


def _mapped(at: int, heading: str, meaning: str) -> Column:
    """It keeps the statistic and the unit that its heading states."""
    meant = replace(column(at, meaning), heading=heading, is_mapped=True)
    if meant.holds not in ("", *COSTS):
        return meant
    holds, unit, _ = _parts(heading)
    if scale := _SCALE.search(heading):
        if unit != "cycles" or not scale.lastgroup:
            raise Unreadable(f"the unit of `{heading}` is unknown. Convert it to {UNIT_CHOICES}.")
        unit = scale.lastgroup
    if any(
        ours and own and ours != own for ours, own in ((meant.holds, holds), (meant.unit, unit))
    ):
        raise Unreadable(
            f"--columns calls `{heading}` {meaning}, which contradicts it. Correct that."
        )
    return replace(meant, holds=meant.holds or holds, unit=meant.unit or unit)


def known_columns(line: Line) -> int:
    """0 unless it is a heading, which has two known columns and names the scheme or operation."""
    words = (folded(cell) for cell in line.cells if isinstance(cell, str))
    if not any(word in _NAMING or word in line.meanings for word in words):
        return 0
    known = sum(one.is_known for one in columns_of(line))
    # Split at every space, a sentence has a few such words too.
    is_spaced = line.spans and all(a[1] + 1 == b[0] for a, b in pairwise(line.spans))
    return known if known > (len(line.cells) / 2 if is_spaced else 1) else 0


def continues_heading(line: Line) -> bool:
    """Whether it is a second heading row, which has only units and statistics."""
    filled = [one for one in columns_of(line) if one.heading]
    return all(not one.operation and (one.unit or one.holds in COSTS) for one in filled)


def joined(first: Line, second: Line) -> Line:
    """Both heading rows as one. An empty cell above a filled one is merged with that on its left."""
    cells, left = [], ""
    for upper, lower in zip_longest(map(str, first.cells), map(str, second.cells), fillvalue=""):
        left = upper or left
        cells.append(f"{left} {lower}".strip() if lower else upper)
    return replace(first, cells=[*cells])


def chosen(columns: list[Column], place: str, unit: str) -> list[Column]:
    """Keeps one column per quantity: the mapped one, that of our own name, or that in the `unit` asked for."""
    candidates = grouped((c for c in columns if c.holds), lambda c: (c.holds, c.operation, c.pair))
    kept = []
    for alike in candidates.values():
        mapped = [one for one in alike if one.is_mapped]
        alike = mapped or [c for c in alike if _is_plain(c)] or alike
        if len(alike) > 1 and unit:
            alike = _in_unit(alike, unit) or alike
        if len(alike) > 1 and not (
            alike[0].holds == "trial" or (mapped and alike[0].holds in NAMES.values())
        ):
            fix = "--unit" if len({one.unit for one in alike}) > 1 else "--columns MEANING=HEADING"
            raise Unreadable(
                f"the columns `{alike[0].heading}` and `{alike[1].heading}` both give the "
                f"{alike[0].holds}. Choose one with {fix}.",
                place,
            )
        kept += alike
    return kept


def _is_plain(one: Column) -> bool:
    return folded(one.heading) == folded(one.holds) or bool(known_operation(one.heading))


def _in_unit(alike: list[Column], unit: str) -> list[Column]:
    """Most tools print `cycles` for ticks."""
    return (
        [one for one in alike if one.unit == unit]
        or [one for one in alike if base_unit(one.unit)[0] == base_unit(unit)[0]]
        or [replace(one, unit=unit) for one in alike if (one.unit, unit) == ("cycles", "ticks")]
    )
