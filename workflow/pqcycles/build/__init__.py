"""Compiles sources into shared objects, and compiles the harness."""
