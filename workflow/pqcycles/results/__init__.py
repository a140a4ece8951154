"""Puts the core's tables and every feature's together, into a run's tables and report."""
