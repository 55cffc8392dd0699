"""Declines what an image cannot show. The names listed here are the public API."""

from gate.asgi.middleware import GateMiddleware
from gate.decision import Decision, Location, Point
from gate.errors import (
    GateError,
    LogError,
    ModelError,
    OverloadedError,
    PolicyError,
    RequestError,
    RequestTooLargeError,
)
from gate.gate import Gate
from gate.limits import Limits
from gate.log import DecisionLog
from gate.network import Network
from gate.reply import ModelReply
from gate.request import LocalizerOutput, Request

__version__ = "0.1.0"

__all__ = [
    "Decision",
    "DecisionLog",
    "Gate",
    "GateError",
    "GateMiddleware",
    "Limits",
    "LocalizerOutput",
    "Location",
    "LogError",
    "ModelError",
    "ModelReply",
    "Network",
    "OverloadedError",
    "Point",
    "PolicyError",
    "Request",
    "RequestError",
    "RequestTooLargeError",
]
