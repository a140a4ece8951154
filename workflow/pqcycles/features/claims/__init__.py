"""Verdicts on what a study's results are said to show."""
