"""Compares runs, machines or compilers."""
