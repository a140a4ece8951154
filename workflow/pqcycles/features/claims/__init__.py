"""Verdicts on what a study's results are said to show."""

from pqcycles.features.feature import Feature

FEATURE = Feature(reads=["balance", "threads"])
