"""Runs as they pass between people and programs: archives, comparisons and exports."""
