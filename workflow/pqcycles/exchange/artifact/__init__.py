"""A run as an artifact: what it keeps of its inputs, its archive, and the checks of both."""
