# Who does what in a handshake with ephemeral keys. docs/reference/handshakes.md explains it.

# The side that generates the key pair, sends the public key and decapsulates.
generating_side:
  TLS 1.3: client
  hybrid TLS 1.2: server
# The classical half of a hybrid. It counts only if it was timed in the same run, on the same machine.
partner: X25519
