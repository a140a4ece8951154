"""Generates C wrappers that adapt a scheme's functions to the NIST API."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pqcycles.add.ctext import IDENTIFIER, Function
from pqcycles.model.manifest import Kind
from pqcycles.planning.binding import ROLES

_SEED_BYTES = 64
_ARGUMENTS: dict[Kind, tuple[str, str, str]] = {
    "kem": ("pk sk", "ct ss pk", "ss ct sk"),
    "signature": ("pk sk", "sm smlen m mlen sk", "m mlen sm smlen pk"),
    "encryption": ("pk sk", "ct ctlen m mlen pk", "m mlen ct ctlen sk"),
}
_SPELLINGS = {
    "pk": "pk|vk|ek|pub(lic)?_?key",
    "sk": "sk|dk|(sec(ret)?|priv(ate)?)_?key",
    "ct": "c|ct|ctxt|cipher_?(text)?",
    "ctlen": "(c|ct)_?len",
    "ss": r"ss|k|key|shared_?\w*",
    "sm": "sm|sig|signature",
    "smlen": "(sm|sig)_?len",
    "m": "m|msg|message",
    "mlen": "(m|msg|message)_?len",
    "context": "ctx|context|(ctx|context)_?len",
    "seed": r"\w*seed",
}


@dataclass
class Adapter:
    """The generated wrappers. It is empty if the functions can be called as they are."""

    code: str = ""
    names: dict[str, str] = field(default_factory=dict)
    """The entries of the manifest's `api`."""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _meaning(parameter: str) -> str:
    name = "".join(IDENTIFIER.findall(parameter.partition("[")[0])[-1:]).lower()
    return next((key for key, pattern in _SPELLINGS.items() if re.fullmatch(pattern, name)), "")


def _is_pointer(parameter: str) -> bool:
    return "*" in parameter or "[" in parameter


def _meanings(function: Function, standard: list[str]) -> list[str]:
    """Identifies parameters by name, or by position if the names are not the standard ones."""
    named = [_meaning(parameter) for parameter in function.parameters]
    return standard if len(named) == len(standard) and set(named) != set(standard) else named


def adapt(
    kind: Kind, functions: Sequence[Function], names: Sequence[str], sizes: dict[str, str]
) -> Adapter:
    """`names` are the names by which to call `functions`."""
    standards = [arguments.split() for arguments in _ARGUMENTS[kind]]
    meanings = [_meanings(f, standard) for f, standard in zip(functions, standards, strict=True)]
    adapter = Adapter()
    secret, public = (f"({sizes.get(f'{key}_key_bytes')})" for key in ("secret", "public"))
    # Any extra input that a later operation needs is stored after the secret key.
    kept = {}
    if kind != "signature" and "pk" in meanings[2]:
        kept["pk"] = public
        adapter.notes.append(
            "Decapsulation or decryption also takes the public key, so the secret key's size includes it."
        )
    elif "seed" in meanings[0]:
        kept["seed"] = str(_SEED_BYTES)
        adapter.notes.append(
            f"It takes a seed: {_SEED_BYTES} random bytes, which the secret key's size includes."
        )
    for length in kept.values():
        adapter.names["secret_key_bytes"] = f"{secret} + {length}"

    lines = []
    for role, function, name, standard, meant in zip(
        ROLES, functions, names, standards, meanings, strict=True
    ):
        is_detached = kind == "signature" and names[2].endswith("verify") and role != "keygen"
        is_void = function.returns == "void"
        narrow = [p for p, m in zip(function.parameters, meant, strict=True) if _is_narrow(p, m)]
        if meant == standard and not (
            is_void or is_detached or narrow or (kept and role == "keygen")
        ):
            continue
        known = {meaning: meaning for meaning in standard} | {"context": "0"}
        if "sk" in standard:
            known = dict.fromkeys(kept, f"sk + {secret}") | known
        known |= {m: f"(void *){m}" for m in standard[1:2] if m.endswith("len")}
        arguments = _arguments(function, meant, known, adapter)
        optional = ["smlen"] if is_detached else []  # a signature of fixed size needs no length
        if absent := [meaning for meaning in standard if meaning not in meant + optional]:
            adapter.problems.append(f"{function.name} has no argument for {', '.join(absent)}")
        call = f"{name}({', '.join(arguments)})"
        body = [f"int failed = {f'({call}, 0)' if is_void else call};"]
        if narrow:
            body.insert(0, f"*{standard[1]} = 0;")
        if role == "keygen" and "pk" in kept:
            body.append(f"memcpy(sk + {secret}, pk, {public});")
        if role == "keygen" and "seed" in kept:
            body.insert(0, f"pqc_random(sk + {secret}, {_SEED_BYTES});")
        if is_detached:
            body = _attached(role, name, meant, known, f"({sizes.get('sealed_bytes')})")
        adapter.names[role] = f"adapted_{role}"
        lines += [f"static int adapted_{role}({_parameters(standard)}) {{"]
        lines += [*(f"  {line}" for line in [*body, "return failed;"]), "}"]
    if lines:
        stops = ["#error adapt.h is unfinished"] if adapter.problems else []
        adapter.code = "\n".join(["#include <string.h>", *stops, *lines, ""])
    if "seed" in kept:
        adapter.code = "void pqc_random(uint8_t *, size_t);\n" + adapter.code
    return adapter


def _is_narrow(parameter: str, meaning: str) -> bool:
    """Whether this is an output length of fewer than 64 bits."""
    is_length = meaning.endswith("len") and _is_pointer(parameter)
    return is_length and not re.search("long|size_t|64", parameter)


def _arguments(
    function: Function, meant: list[str], known: dict[str, str], adapter: Adapter
) -> list[str]:
    for parameter, meaning in zip(function.parameters, meant, strict=True):
        if meaning not in known and _is_pointer(parameter):
            adapter.problems.append(f"{function.name} also takes `{parameter}`")
        elif meaning not in known:
            adapter.notes.append(f"{function.name} is given 0 as `{parameter}`.")
    return [known.get(meaning, "0") for meaning in meant]


def _attached(
    role: str, name: str, meant: list[str], known: dict[str, str], size: str
) -> list[str]:
    """Converts between a fixed-size detached signature and a signature followed by its message."""
    if role == "seal":
        before = [f"*smlen = {0 if 'smlen' in meant else size};"]
        after = [
            f"failed |= *smlen != {size};",
            f"memcpy(sm + {size}, m, mlen);",
            "*smlen += mlen;",
        ]
    else:
        known = known | {"smlen": size, "m": f"sm + {size}", "mlen": f"smlen - {size}"}
        before, after = [], [f"memcpy(m, sm + {size}, *mlen = smlen - {size});"]
    return [*before, f"int failed = {name}({', '.join(known.get(m, '0') for m in meant)});", *after]


def _parameters(standard: list[str]) -> str:
    types = [
        "uint8_t *" if not name.endswith("len") else "size_t *" if place == 1 else "size_t "
        for place, name in enumerate(standard)
    ]
    return ", ".join(kind + name for kind, name in zip(types, standard, strict=True))
