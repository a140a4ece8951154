"""Scheme sources, downloaded and checked."""
