"""What each side pays for a whole TLS 1.3 handshake in a real library."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Leads, Topic

FEATURE = Feature(
    [Topic("tls", "What does a post-quantum TLS handshake cost each side?", Leads.ALWAYS)],
    reads=["handshakes", "libraries"],
)
