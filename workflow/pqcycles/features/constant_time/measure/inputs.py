"""Inputs that differ in their secrets and in nothing else."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pqcycles.features.constant_time.measure.driver import Driver, Input, Output, Step, Uncheckable
from pqcycles.model.manifest import Kind
from pqcycles.model.public import Public

_LEAST_BYTES = 16  # of a match with the public key or its hash


@dataclass(frozen=True)
class PublicBytes:
    """A part of the secret key that is no secret."""

    start: int
    end: int
    reason: str


def _public_values(public_key: bytes) -> dict[str, bytes]:
    hashes = {
        "SHA3-256": hashlib.sha3_256(public_key).digest(),
        "SHA3-512": hashlib.sha3_512(public_key).digest(),
        "SHAKE128": hashlib.shake_128(public_key).digest(64),
        "SHAKE256": hashlib.shake_256(public_key).digest(64),
        "SHA-256": hashlib.sha256(public_key).digest(),
    }
    return {"the public key": public_key} | {
        f"the {name} hash of the public key": value for name, value in hashes.items()
    }


def find_public_bytes(keys: Sequence[Output]) -> Iterator[PublicBytes]:
    """Where every secret key holds the start or the end of its public key, or of a hash of that."""
    values = [_public_values(key.public_key) for key in keys]
    secrets = np.array([np.frombuffer(key.secret_key, np.uint8) for key in keys])
    for name, first in values[0].items():
        known = np.array([np.frombuffer(own[name], np.uint8) for own in values])
        found = set()
        for way in (1, -1):
            if (at := keys[0].secret_key[::way].find(first[::way][:_LEAST_BYTES])) < 0:
                continue
            held = secrets[:, ::way][:, at : at + len(first)]
            same = (held == known[:, ::way][:, : held.shape[1]]).all(axis=0)
            if (length := int(np.argmin([*same, False]))) >= _LEAST_BYTES:
                start = at if way == 1 else secrets.shape[1] - at - length
                found.add((start, start + length))
        for start, end in sorted(found):
            what = name if end - start == len(first) or "hash" in name else f"a part of {name}"
            yield PublicBytes(start, end, f"In every key that was tried, they are {what}.")


def _declared_bytes(declared: Sequence[Public], size: int) -> Iterator[PublicBytes]:
    for own in declared:
        if own.secret_key_bytes:
            start, end, _ = slice(*own.secret_key_bytes).indices(size)
            yield PublicBytes(start, end, own.reason)


def make_inputs(
    driver: Driver, kind: Kind, declared: Sequence[Public], secrets: int, seed: int
) -> tuple[list[list[Input]], list[PublicBytes]]:
    """For each of so many secrets, an input for each case. All have the public values of the
    first, so a later secret key need not belong to the public key."""
    draw = random.Random(seed)
    seeds = [draw.getrandbits(64) for _ in range(secrets)]
    keys = driver.run([Input(Step.KEYGEN, own) for own in seeds])
    first = np.frombuffer(keys[0].secret_key, np.uint8)
    public = [*find_public_bytes(keys), *_declared_bytes(declared, len(first))]
    is_secret = np.ones(len(first), bool)
    for part in public:
        is_secret[part.start : part.end] = False
    if not is_secret.any():
        raise Uncheckable("all of its secret key is taken to be public")

    def message() -> bytes:
        return b"" if kind == "kem" else draw.randbytes(driver.message_bytes)

    shared = Input(Step.SEAL, 0, keys[0].public_key, message=message())
    ciphertexts = {}
    if kind != "signature":
        valid = driver.run([shared])[0].sealed
        ciphertexts = {"valid": valid, "invalid": bytes([valid[0] ^ 1]) + valid[1:]}

    def cases(coins: int, key: Output) -> Iterator[Input]:
        mixed = np.where(is_secret, np.frombuffer(key.secret_key, np.uint8), first)
        keyed = replace(shared, secret_key=mixed.tobytes(), is_secret=is_secret.tobytes())
        yield Input(Step.KEYGEN, coins)
        sealing = keyed if kind == "signature" else replace(shared, message=message())
        yield replace(sealing, seed=draw.getrandbits(64))
        for case, sealed in ciphertexts.items():
            yield replace(keyed, step=Step.OPEN, message=b"", sealed=sealed, case=case)

    return [list(cases(*pair)) for pair in zip(seeds, keys, strict=True)], public
