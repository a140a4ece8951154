"""The run folder's format, and the choice of which stored jobs to use."""
