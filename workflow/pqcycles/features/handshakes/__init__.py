"""What client and server pay in a handshake."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Topic

FEATURE = Feature(
    [Topic("handshakes", "What do the client and the server pay for a key exchange?")]
)
