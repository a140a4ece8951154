"""A run as an artifact: its stored inputs, its archive, and their verification."""
