"""Finds a plain table's heading, and what each of its columns holds."""

import re
from dataclasses import dataclass

from pqcycles.importing.entries import Subject, Unreadable
from pqcycles.importing.grid import Grid, Line
from pqcycles.importing.vocabulary import known_operation, known_unit, synonyms
from pqcycles.model.names import folded

NAMES = synonyms(
    scheme="algorithm alg primitive parameterset",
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
)
COSTS = ("q1", "median", "q3", "mean", "p90", "p99", "stq2")
NUMBERS: dict[Subject, dict[str, str]] = {
    "summary": synonyms(
        q1="p25 firstquartile lowerquartile",
        median="med p50 q2",
        q3="p75 thirdquartile upperquartile",
        mean="average avg",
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
_MAX_TITLE_ROWS = 50


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    holds: str = ""  # one of our columns
    unit: str = ""
    operation: str = ""  # in a table with one column per operation
    pair: tuple[str, str] | None = None  # baseline and variant, of a heading `A_over_B`


def column(at: int, heading: str) -> Column:
    """`Median (cycles)`, `median_ns`, `keygen mean [us]` and `ref_over_avx2` are all understood."""
    words = re.findall(r"[^\W_]+", heading[:200])
    if holds := _HOLDS.get(folded("".join(words))):
        return Column(at, heading, holds)
    if ratio := _RATIO.fullmatch(heading):
        return Column(at, heading, "speedup", pair=(ratio[1], ratio[2]))
    unit = ""
    for start in range(len(words)):  # a unit comes first or last, and may take two words
        if unit := known_unit("".join(words[start:])) or "":
            words = words[:start]
            break
    if not unit and words and (unit := known_unit(words[0]) or ""):
        words = words[1:]
    words = [word for word in words if word.lower() not in ("time", "in", "of")]
    statistics = [word for word in words if _HOLDS.get(word.lower()) in COSTS]
    rest = "".join(word for word in words if word not in statistics[:1])
    holds = _HOLDS[statistics[0].lower()] if statistics else ""
    if operation := known_operation(rest):
        return Column(at, heading, holds, unit, operation)
    if not rest:
        return Column(at, heading, holds, unit)
    holds = _HOLDS.get(folded(rest), "")
    return Column(at, heading, holds, unit) if holds in COSTS else Column(at, heading)


def columns_of(line: Line) -> list[Column]:
    return [column(at, str(cell)) for at, cell in enumerate(line.cells)]


def find_heading(grid: Grid) -> int | None:
    """Finds the first line with two known columns, one of them the scheme or the operation."""
    for number, line in enumerate(grid.lines[:_MAX_TITLE_ROWS]):
        known = [c for c in columns_of(line) if c.holds or c.operation or c.unit]
        named = any(c.holds in ("scheme", "operation") for c in known)
        if len(known) > 1 and named:
            return number
    return None


def chosen(columns: list[Column], place: str) -> list[Column]:
    """Keeps one column per quantity, and prefers our own name to a synonym or another unit."""
    candidates: dict[object, list[Column]] = {}
    for one in columns:
        if one.holds:
            candidates.setdefault((one.holds, one.operation, one.pair), []).append(one)
    kept = []
    for alike in candidates.values():
        exact = [one for one in alike if folded(one.heading) == folded(one.holds)]
        if len(exact or alike) > 1:
            first, second = (one.heading for one in (exact or alike)[:2])
            raise Unreadable(
                f"the columns `{first}` and `{second}` both give the {alike[0].holds}. Keep one.",
                place,
            )
        kept.append((exact or alike)[0])
    return kept
