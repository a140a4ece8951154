"""Exact counts of executed instructions, and where they are spent."""
