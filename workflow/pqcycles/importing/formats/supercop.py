"""SUPERCOP's data file."""

import re
from dataclasses import dataclass, field, replace

from pqcycles.importing.entries import (
    Entry,
    Format,
    Found,
    Unreadable,
    numbered_lines,
    statistics_of,
)
from pqcycles.importing.vocabulary import compiler_name

_MESSAGE_BYTES = "59"  # the length that SUPERCOP's own tables use
_KINDS = {"crypto_kem": "kem", "crypto_sign": "signature", "crypto_encrypt": "encryption"}
_OPERATIONS = {
    "kem": {"enc_cycles": "encaps", "dec_cycles": "decaps"},
    "signature": {"cycles": "sign", "open_cycles": "verify"},
    "encryption": {"cycles": "encrypt", "open_cycles": "decrypt"},
}
_SIZES = {
    "publickeybytes": "public_key_bytes",
    "secretkeybytes": "secret_key_bytes",
    "ciphertextbytes": "ciphertext_bytes",
}
# The counters that follow the core's clock. SUPERCOP scales the others to a nominal frequency.
_CORE_COUNTER = re.compile(r"pmc|perf|rdcycle|cortex|1176|armv8|mips")
_NUMBER = re.compile(r"[+-]?\d{1,20}")


@dataclass
class _Measurement:
    """What one `measure` program printed."""

    build: Entry
    sizes: dict[str, float] = field(default_factory=dict)
    samples: dict[str, list[float]] = field(default_factory=dict)
    lines: dict[str, list[str]] = field(default_factory=dict)


def _samples(words: list[str], place: str) -> list[float]:
    """A central value is followed by offsets from it or, in older versions, by the samples."""
    rest = " ".join(words[1:])
    if not words or not _NUMBER.fullmatch(words[0]) or _NUMBER.sub("", rest).strip():
        raise Unreadable("the samples here are damaged. Remove the line.", place)
    numbers = [float(number) for number in _NUMBER.findall(rest)]
    centre = float(words[0])
    return [centre + n for n in numbers] if rest[:1] in ("+", "-") else numbers or [centre]


def _take(own: _Measurement, key: str, words: list[str], place: str) -> None:
    kind = own.build.kind
    sizes = _SIZES | ({"outputbytes": "signature_bytes"} if kind == "signature" else {})
    operation = (_OPERATIONS[kind] | {"keypair_cycles": "keygen"}).get(key)
    if key in sizes:
        own.sizes[sizes[key]] = _samples(words[:1], place)[0]
    elif key == "cpucycles_implementation":
        own.build = replace(own.build, unit="cycles" if _CORE_COUNTER.search(words[0]) else "ticks")
    elif key == "compiler":
        program, *flags = re.split(r"_(?=-)", words[0])
        compiler = compiler_name(" ".join([program, *words[1:]]))
        own.build = replace(own.build, compiler=compiler, flags=" ".join(flags))
    elif operation and words[0] in ("-", _MESSAGE_BYTES):
        own.samples.setdefault(operation, []).extend(_samples(words[1:], place))
        own.lines.setdefault(operation, []).append(place)


def _read(text: str, found: Found) -> None:
    measurements: list[_Measurement] = []
    current: dict[tuple[str, ...], _Measurement] = {}
    for place, line in numbered_lines(text):
        words = line.split()
        if len(words) < 8 or words[4] not in _KINDS:
            continue
        run, (key, *rest) = tuple(words[:6]), words[6:]
        if key == "implementation" or (key.endswith("cycles") and run not in current):
            build = Entry(
                "summary",
                place,
                {},
                scheme=words[5].partition("/")[0],
                variant=rest[0].split("/", 2)[-1] if key == "implementation" else "",
                machine=words[1],
                kind=_KINDS[words[4]],
            )
            current[run] = _Measurement(build)
            measurements.append(current[run])
        if run in current:
            _take(current[run], key, rest, place)
    for own in measurements:
        for operation, samples in own.samples.items():
            entry = replace(own.build, operation=operation, lines=own.lines[operation])
            found.add(replace(entry, values=statistics_of(samples), samples=samples))
        if own.sizes:
            found.add(replace(own.build, subject="sizes", values=own.sizes))


SUPERCOP = Format(
    "SUPERCOP",
    "every sample, each of one call, of the build that it found fastest. The statistics here are of "
    f"those samples, for messages of {_MESSAGE_BYTES} bytes. Its trials of other builds are left out",
    r"\d{8} +\S+ +\S+ +\d{8} +crypto_\w+ ",
    _read,
    unit="ticks",
    baselines=["ref"],
    measurement=re.compile(r"cycles \S+ \d| try "),
)
