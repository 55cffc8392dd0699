"""Offline analysis of scores and labels. Not public API."""
