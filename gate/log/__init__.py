"""The decision log: its rows, their files, and the labels beside them."""

from gate.log.decisions import DecisionLog

__all__ = ["DecisionLog"]
