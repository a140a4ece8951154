"""What client and server pay in a handshake."""
