"""What one request costs the gate's process, in CPU time and in memory."""

import asyncio
import base64
import io
import math
import re
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

import orjson
from PIL import Image

from bench.latency.contenders import Server
from bench.latency.load import Make, closed_loop, head_of
from bench.latency.traffic import CHECK

_QUIET = 0.05  # Seconds without CPU time, after which the work has stopped.


async def cpu_milliseconds(gate: Server, make: Make, seconds: float) -> float:
    """For each request, on all threads."""
    await gate.settle()
    before, sent = gate.cpu_seconds(), await closed_loop(gate.port, make, seconds)
    await gate.settle()
    return math.nan if sent.errors else 1000 * (gate.cpu_seconds() - before) / len(sent.seconds)


async def milliseconds_to_stop(gate: Server, make: Make) -> float:
    """From a client's leaving, 100 ms into its request, to the last CPU time that it costs."""
    found = []
    for _ in range(7):
        await gate.settle()
        path, pieces = make()
        reader, writer = await asyncio.open_connection("127.0.0.1", gate.port)
        writer.writelines([head_of(path, pieces), *pieces])
        with closing(writer), suppress(TimeoutError):
            await asyncio.wait_for(reader.read(1), 0.1)
            return math.nan  # It has answered, so there was no work left to stop.
        left = busy = time.perf_counter()
        used = gate.cpu_seconds()
        while time.perf_counter() - busy < _QUIET:
            await asyncio.sleep(0.005)
            if (now := gate.cpu_seconds()) > used:
                used, busy = now, time.perf_counter()
        found.append(1000 * (busy - left))
    return median(found)


async def peak_megabytes(gate: Server, kind: str) -> float:
    """More than before, while it locates in an image of 100 megapixels. It needs Linux."""
    folder = Path(f"/proc/{gate.process.pid}")
    if not await asyncio.to_thread(folder.exists):
        return math.nan
    image, file = (
        Image.new("RGBA" if kind == "PNG" else "RGB", (10_000, 10_000), "teal"),
        io.BytesIO(),
    )
    image.paste("orange", (2000, 2000, 6000, 6000))
    image.save(file, kind)
    body = {
        "task": "locate",
        "prompt": "the square",
        "images": [base64.b64encode(file.getvalue()).decode()],
    }
    await gate.settle()
    (folder / "clear_refs").write_text("5")  # It resets the high-water mark.
    before = gate.process.memory_info().rss
    sent = await closed_loop(gate.port, lambda: (CHECK, [orjson.dumps(body)]), 0.01)
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text())
    return math.nan if sent.errors else (1024 * int(peak) - before) / 1e6
