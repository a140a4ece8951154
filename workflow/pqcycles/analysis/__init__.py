"""The tables that every run has, and what features derive theirs from."""
