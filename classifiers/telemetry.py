"""Turns off what dependencies would report to their makers, unless the user has chosen.

Both libraries read their variable when they are first imported.
"""

import os

_VARIABLES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def turn_off() -> None:
    for name in _VARIABLES:
        os.environ.setdefault(name, "1")
