"""Reads logs and labels, and joins them."""
