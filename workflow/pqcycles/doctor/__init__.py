"""Checks what a machine can do, and what will add noise there."""
