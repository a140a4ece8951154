"""What client and server pay in a handshake."""

from pqcycles.features.feature import Feature
from pqcycles.model.topics import Topic

_QUESTION = "What do the client and the server pay for a key exchange?"
FEATURE = Feature([Topic("handshakes", _QUESTION, only_in_focus=True)])
