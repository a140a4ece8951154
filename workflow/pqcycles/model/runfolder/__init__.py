"""The run folder's format, and which of its jobs count."""
