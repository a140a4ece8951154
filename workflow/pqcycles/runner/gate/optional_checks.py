"""Finds out which of a family's optional checks a build makes. None of them fails the gate."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from pqcycles.model.manifest import OPERATIONS, WITH_LOADED_KEY, InvalidKey, OptionalChecks
from pqcycles.model.runfolder.records import Sizes
from pqcycles.runner.gate.candidate import Cost, Findings
from pqcycles.runner.harness import Answer, BuildFailed

KEY_PAIR_TEST = "key-pair-test"
# The cost of key generation over that of one round trip with its keys. docs/reference/libraries.md
# has the ratios that were seen with and without a test.
_TOO_FAST_FOR_A_TEST, _SLOW_ENOUGH_FOR_A_TEST = 0.85, 1.1

Ask = Callable[[Mapping[str, object]], Answer]


def find_optional_checks(checks: OptionalChecks, findings: Findings, ask: Ask) -> dict[str, str]:
    found = {name: _rejects(key, findings.sizes, ask) for name, key in checks.invalid_keys.items()}
    if checks.key_pair_test:
        found[KEY_PAIR_TEST] = key_pair_verdict(findings.costs)
    return found


def _rejects(invalid: InvalidKey, sizes: Sizes, ask: Ask) -> str:
    size = sizes.secret_key_bytes if invalid.key == "secret" else sizes.public_key_bytes
    if not -size <= invalid.offset < size:
        return "unknown"
    request = {
        "task": "invalid_key",
        "invalid_secret": int(invalid.key == "secret"),
        "invalid_offset": invalid.offset % size,
        "invalid_bits": int.from_bytes(bytes.fromhex(invalid.set_bits), "little"),
    }
    with suppress(BuildFailed):
        if rejected := set(ask(request).all("rejected")):
            return "yes" if rejected == {"1"} else "no"
    return "unknown"


def key_pair_verdict(costs: Mapping[str, Cost]) -> str:
    """A passed test leaves no trace but its cost, which can rule it out and cannot prove it."""
    _, *uses = next(names for names in OPERATIONS.values() if set(names) <= costs.keys())
    # Key generation expands the key anyway, so the round trip counts one expansion too.
    trip = 0.0
    for name in uses:
        load, loaded = WITH_LOADED_KEY[name]
        trip += costs[loaded if load == "load_secret_key" and loaded in costs else name].least_ns
    ratio = costs["keygen"].least_ns / trip
    if ratio < _TOO_FAST_FOR_A_TEST:
        return "no"
    return "likely" if ratio > _SLOW_ENOUGH_FOR_A_TEST else "unknown"
