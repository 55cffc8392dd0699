"""Reads, draws and augments training examples."""
