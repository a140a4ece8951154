"""Turns names and facts into words: labels, citations, templates and notices."""
