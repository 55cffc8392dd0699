"""Tries a call again when the endpoint is busy. One call's wait holds back all the others."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

from gate.calibration.audits.calls.answers import Received
from gate.errors import UpstreamError

_BUSY, _FAULTS = (429, 529), (500, 502, 503, 504)
_BUSY_TRIES, _FAULT_TRIES = 8, 3
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 120.0


class Backoff:
    def __init__(self) -> None:
        self._until = 0.0

    async def retrying(self, call: Callable[[], Awaitable[Received]]) -> Received:
        tries = 0
        while True:
            # The time can move on while we sleep.
            while (left := self._until - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(left)
            tries += 1
            wait = _FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.5, 1)
            try:
                received = await call()
            except UpstreamError:
                if tries >= _FAULT_TRIES:
                    raise
                await asyncio.sleep(wait)
                continue
            stated = _seconds(received.headers.get("retry-after", ""))
            wait = min(wait if stated is None else stated, _LONGEST_WAIT)
            if received.status in _BUSY and tries < _BUSY_TRIES:
                self._until = max(self._until, time.monotonic() + wait)
            elif received.status in _FAULTS and tries < _FAULT_TRIES:
                await asyncio.sleep(wait)
            else:
                return received


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
