"""Slowdown and throughput on many threads."""
