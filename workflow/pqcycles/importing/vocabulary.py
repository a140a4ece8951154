"""Other tools' names for our operations, kinds and units."""

import re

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
    keygen="keypair keygeneration genkey kyberkeypair",
    encaps="enc encap encapsulate encapsulation kyberencaps",
    decaps="dec decap decapsulate decapsulation kyberdecaps",
    sign="signs signing sign59",
    verify="verification open open59 verify59",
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
_KINDS = synonyms(kem="kems", signature="sig sign signatures dsa", encryption="pke encrypt")
_UNITS = synonyms(
    cycles="cycle cc cpucycles clockcycles",
    kcycles="kcc kilocycles",
    mcycles="mcc megacycles",
    ticks="tick tsc",
    ns="nsec nanosecond nanoseconds",
    us="\N{GREEK SMALL LETTER MU}s usec microsecond microseconds",  # the micro sign folds to mu
    ms="msec millisecond milliseconds",
    s="sec secs second seconds",
)
_SCALES = {
    "kcycles": ("cycles", 1e3),
    "mcycles": ("cycles", 1e6),
    "us": ("ns", 1e3),
    "ms": ("ns", 1e6),
    "s": ("ns", 1e9),
}
UNIT_CHOICES = ", ".join(dict.fromkeys(_UNITS.values()))


def known_operation(name: str) -> str | None:
    return _OPERATIONS.get(folded(name).rstrip(".:"))


def known_kind(name: str) -> str:
    return _KINDS.get(folded(name), "")


def known_unit(name: str) -> str | None:
    return _UNITS.get(folded(name))


def base_unit(unit: str) -> tuple[str, float]:
    """Returns cycles, ticks or ns, and how many of those make one `unit`."""
    return _SCALES.get(unit, (unit, 1))


def compiler_name(text: str) -> str:
    """Turns `gcc (12.2.0)` into the name that a study would use: gcc-12.2.0."""
    version = re.search(r"\d{1,4}(\.\d{1,4})+", text)
    program = re.match(r"[A-Za-z+]*", text.rpartition("/")[2] if text.startswith("/") else text)
    return f"{program[0]}-{version[0]}" if program and program[0] and version else text
