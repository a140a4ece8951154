"""Figures that compare the variants of a scheme, and the diagnostics."""
