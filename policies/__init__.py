"""Scores in, verdict and wording out. Not public API."""
