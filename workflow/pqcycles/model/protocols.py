"""The ways in which a run's numbers can have been taken, and what follows from each."""

from dataclasses import dataclass
from typing import Literal

ProtocolName = Literal["paired", "spins", "min-of-means", "repeat"]  # that a study may ask for


@dataclass(frozen=True)
class Protocol:
    name: str
    counts: tuple[str, ...] = ()  # the keys of a study's `counts` that it needs
    has_samples: bool = True  # in raw/, with the records of the builds and jobs that took them
    has_probes: bool = False  # which tell quiet samples from disturbed ones
    shares_process: bool = False  # a scheme's builds take turns, in several layouts
    counts_cycles: bool = False  # with a counter or with the probes, where it can
    covers_noise: bool = False  # its intervals allow for drift, and for processes that differ
    varies_inputs: bool = False  # every call has its own, so a mean shows what many calls cost
    statistic: Literal["median", "min_of_means"] = "median"  # of a cost that does not vary
    replicates: str = ""  # the one of its `counts` that says how many to take


PAIRED = Protocol(
    "paired",
    has_probes=True,
    shares_process=True,
    counts_cycles=True,
    covers_noise=True,
    varies_inputs=True,
)
IMPORTED = Protocol("imported", has_samples=False)
PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        PAIRED,
        Protocol("spins", ("spins", "repetitions"), replicates="spins"),
        Protocol(
            "min-of-means",
            ("warm_ups", "means", "calls"),
            replicates="means",
            statistic="min_of_means",
        ),
        Protocol("repeat", ("repeats",), replicates="repeats"),
        IMPORTED,
    )
}
