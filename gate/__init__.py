"""Declines what an image cannot show. The names listed here are the public API."""

from gate.decision import Decision, Location, Point
from gate.errors import (
    GateError,
    LogError,
    ModelError,
    PolicyError,
    RequestError,
    RequestTooLargeError,
)
from gate.gate import Gate
from gate.log import DecisionLog
from gate.reply import ModelReply
from gate.request import LocalizerOutput, Request

__version__ = "0.1.0"

__all__ = [
    "Decision",
    "DecisionLog",
    "Gate",
    "GateError",
    "LocalizerOutput",
    "Location",
    "LogError",
    "ModelError",
    "ModelReply",
    "Point",
    "PolicyError",
    "Request",
    "RequestError",
    "RequestTooLargeError",
]
