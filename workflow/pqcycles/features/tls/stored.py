"""What the gate records of a build's handshakes."""

from pqcycles.util.record import Record

SENT = "tls"  # the key in a gate record's `found`, which has a `Sent` for each side


class Sent(Record):
    """In bytes of TLS records."""

    sends_bytes: int
    first_flight_bytes: int
