"""Has questions about the whole log answered by another process."""

import asyncio
import sys
from pathlib import Path
from typing import Any

import orjson
from fastapi import HTTPException

from gate import Gate, OverloadedError

_MAX_WAITING = 4


class Analyses:
    """One at a time, since each may take gigabytes."""

    def __init__(self, log_dir: Path) -> None:
        self._log_dir = log_dir.absolute()
        self._turn = asyncio.Lock()
        self._waiting = 0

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
                return await _run(orjson.dumps(question | options))
        finally:
            self._waiting -= 1


async def _run(question: bytes) -> bytes:
    process = await asyncio.create_subprocess_exec(
        # Without -P, a folder called `gate` where the server was started would be imported.
        *(sys.executable, "-P", "-m", "gate.calibration.console"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        answer, _ = await process.communicate(question)
    finally:
        if process.returncode is None:
            process.kill()
    if process.returncode:
        cause = answer.decode(errors="replace").strip() or "The gate's output says why"
        raise HTTPException(500, f"The log could not be analysed. {cause.rstrip('.')}")
    return answer
