"""Has questions about the whole log answered by another process."""

import asyncio
import sys
from asyncio.subprocess import Process
from pathlib import Path
from typing import Any

import orjson
from fastapi import HTTPException

from gate import Gate, OverloadedError

_MAX_WAITING = 4
_SPARE_SECONDS = 300


class Analyses:
    """One at a time, since each may take gigabytes."""

    def __init__(self, log_dir: Path) -> None:
        self._log_dir = log_dir.absolute()
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._spare: Process | None = None
        self._expiry: asyncio.Task[None] | None = None

    async def ask(self, gate: Gate, about: str, **options: Any) -> bytes:
        if self._waiting >= _MAX_WAITING:
            raise OverloadedError("the console's analyses")
        question = {
            "about": about,
            "log_dir": str(self._log_dir),
            "tenant": gate.tenant,
            "heads": gate.fingerprints,
            "policy": gate.policy.model_dump(mode="json", exclude_unset=True),
        }
        self._waiting += 1
        try:
            async with self._turn:
                process, self._spare = self._spare or await _start(), None
                answer = await _run(process, orjson.dumps(question | options))
                await self._keep_a_spare()
                return answer
        finally:
            self._waiting -= 1

    async def close(self) -> None:
        if process := self._spare:
            self._spare = None
            await _stop(process)

    async def _keep_a_spare(self) -> None:
        """A process takes seconds to start, so the next one does that while the operator reads."""

        async def expire() -> None:
            await asyncio.sleep(_SPARE_SECONDS)
            await self.close()

        if self._expiry:
            self._expiry.cancel()
        self._spare, self._expiry = await _start(), asyncio.create_task(expire())


async def _start() -> Process:
    return await asyncio.create_subprocess_exec(
        # Without -P, a folder called `gate` where the server was started would be imported.
        *(sys.executable, "-P", "-m", "gate.calibration.console"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )


async def _stop(process: Process) -> None:
    if process.returncode is None:
        process.kill()
        await process.communicate()


async def _run(process: Process, question: bytes) -> bytes:
    try:
        answer, _ = await process.communicate(question)
    finally:
        await _stop(process)
    if process.returncode:
        cause = answer.decode(errors="replace").strip() or "The gate's output says why"
        raise HTTPException(500, f"The log could not be analysed. {cause.rstrip('.')}")
    return answer
