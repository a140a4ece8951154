"""Other tools' names for our operations, kinds and units."""

import re
from functools import lru_cache

from pqcycles.model.names import folded


def synonyms(**words: str) -> dict[str, str]:
    """Maps each folded synonym to our own name."""
    return {
        word: ours for ours, theirs in words.items() for word in (folded(ours), *theirs.split())
    }


# Only calls that do the same work are mapped: pq-crystals' basemul is an inner product, and ours is
# not.
# The suffix 59 is SUPERCOP's message length, which is also our default.
_OPERATIONS = synonyms(
    keygen="keypair keygens keygeneration generatekey generatekeypair genkey kyberkeypair",
    encaps="enc encap encapsulate encapsulation kyberencaps",
    decaps="dec decap decapsulate decapsulation kyberdecaps",
    sign="signs signing sign59",
    verify="verifies verification open open59 verify59",
    encrypt="encryption encrypt59",
    decrypt="decryption decrypt59",
    ntt="polyntt",
    invntt="polyinvntttomont",
    frommsg="polyfrommsg",
    noise_eta1="polygetnoiseeta1",
    noise_eta2="polygetnoiseeta2",
    pointwise="polypointwisemontgomery",
    expand_a="polyvecmatrixexpand",
    basemul="",
    gen_a="",
    indcpa_keypair="",
    indcpa_enc="",
    indcpa_dec="",
)
_SPELLINGS = ("[-_ ]?".join(word) for word in sorted(_OPERATIONS, key=len, reverse=True))
OPERATION = f"(?i:{'|'.join(_SPELLINGS)})"
_KINDS = synonyms(kem="kems", signature="sig sign signatures dsa", encryption="pke encrypt")
_UNITS = synonyms(
    cycles="cycle cc cpucycles clockcycles",
    kcycles="kcc kilocycles",
    mcycles="mcc megacycles",
    ticks="tick tsc",
    ps="picosecond picoseconds",
    ns="nsec nsecs nanosecond nanoseconds",
    us="\u03bcs \u03bcsec usec usecs microsecond microseconds",  # the micro sign folds to this mu
    ms="msec msecs millisecond milliseconds",
    s="sec secs second seconds",
)
RATE = "ops/s"
_SCALES = {
    "kcycles": ("cycles", 1e3),
    "mcycles": ("cycles", 1e6),
    "ps": ("ns", 1e-3),
    "us": ("ns", 1e3),
    "ms": ("ns", 1e6),
    "s": ("ns", 1e9),
    RATE: ("ns", 1e9),
}
_PER_CALL = re.compile(r"(?i)(?: ?/ ?|[ _]per[ _])(?:op|operation|iter|iteration|call)(?![^\W_])")
PER_SECOND = re.compile(
    r"(?i)(?:(?<![^\W_])(?:ops?|operations|calls))?(?: ?/ ?|[ _]?per[ _]?)s(?:ec(?:ond)?)?(?![^\W_])"
)
UNIT_CHOICES = ", ".join([*dict.fromkeys(_UNITS.values()), RATE])


@lru_cache(maxsize=4096)
def known_operation(name: str) -> str | None:
    return _OPERATIONS.get(folded(name).rstrip(".:"))


def known_kind(name: str) -> str:
    return _KINDS.get(folded(name), "")


def known_unit(name: str) -> str | None:
    if PER_SECOND.fullmatch(name):
        return RATE
    return _UNITS.get(folded(without_per_call(name)))


def without_per_call(text: str) -> str:
    """Every cost is per call, so `ns/op` is `ns`."""
    return _PER_CALL.sub("", text)


def base_unit(unit: str) -> tuple[str, float]:
    """Returns cycles, ticks or ns, and how many of those make one `unit`."""
    return _SCALES.get(unit, (unit, 1))


def as_cost(number: float, unit: str) -> tuple[float, str]:
    """Converts a cost or a rate to cycles, ticks or ns per call."""
    base, scale = base_unit(unit)
    cost = scale / number if unit == RATE and number else scale * number
    return float(f"{cost:.15g}"), base


def compiler_name(text: str) -> str:
    """Turns `gcc (12.2.0)` into the name that a study would use: gcc-12.2.0."""
    version = re.search(r"\d{1,4}(\.\d{1,4})+", text)
    program = re.match(r"[A-Za-z+]*", text.rpartition("/")[2] if text.startswith("/") else text)
    return f"{program[0]}-{version[0]}" if program and program[0] and version else text
