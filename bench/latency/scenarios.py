"""Sends each kind of request to each contender, in turns, so that noise hits all alike."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH, Server
from bench.latency.load import Make, Samples, closed_loop, fixed_rate, saturating
from bench.latency.traffic import LARGE, SMALL, Traffic

CHAT = "Chat, 200 kB image"
BUSY = "… at 16 connections"
PLAIN = "Chat, no image"
CACHED = "Chat, 200 kB image, cached"
CROWDED = "Chat, 200 kB image, while image requests saturate"
LONG = "Chat, 200 kB image, 100 kB prompt"
LOCATE = "Locate, 200 kB, new photo and phrase"
AGAIN = "Locate, same photo (cached), new phrase"

_GATEWAYS = (DIRECT, NGINX, LITELLM, GATE)
_MODELS = (PYTORCH, GATE)
_ROUNDS = 4
_RATE = 25
_WARM_UP_SECONDS = 0.3

Load = Callable[[int, Make, float], Awaitable[Samples]]


@dataclass(frozen=True)
class Scenario:
    name: str
    contenders: Sequence[str]
    make: Make
    load: Load = closed_loop
    length: float = 1  # Slow requests need longer to give as many samples.


@dataclass(frozen=True)
class Result:
    scenario: str
    contender: str
    requests: int
    errors: int
    per_second: float
    p50: float
    p95: float
    p99: float


def scenarios(traffic: Traffic) -> list[Scenario]:
    chat, locate = traffic.chat(SMALL), traffic.locate()

    async def crowded(port: int, make: Make, seconds: float) -> Samples:
        async with saturating(port, locate, seconds) as images:
            found = await fixed_rate(port, make, seconds, 2 * _RATE)
        found.errors += images.result().errors
        return found

    streams = partial(closed_loop, streams=True)
    return [
        Scenario(CHAT, _GATEWAYS, chat),
        Scenario(BUSY, _GATEWAYS, chat, partial(closed_loop, connections=16), 1.5),
        Scenario(f"… at {_RATE} a second", _GATEWAYS, chat, partial(fixed_rate, rate=_RATE)),
        Scenario("… streamed, to first byte", _GATEWAYS, traffic.chat(SMALL, stream=True), streams),
        Scenario(CACHED, _GATEWAYS, traffic.cached_chat()),
        Scenario(PLAIN, _GATEWAYS, traffic.chat(0), length=0.5),
        Scenario("Chat, 5 MB image", _GATEWAYS, traffic.chat(LARGE)),
        Scenario(LONG, (DIRECT, GATE), traffic.chat(SMALL, long=True)),
        Scenario(CROWDED, (GATE,), chat, crowded, 2),
        Scenario(LOCATE, _MODELS, locate, length=3),
        Scenario("… all of absent things", _MODELS, traffic.locate(absent=1), length=1.5),
        Scenario("… at 4 connections", _MODELS, locate, partial(closed_loop, connections=4)),
        Scenario(AGAIN, _MODELS, traffic.locate(same_photo=True), length=1.5),
        Scenario("Locate, 5 MB, new photo and phrase", _MODELS, traffic.locate(LARGE), length=1.5),
    ]


async def measure(
    scenario: Scenario, servers: Mapping[str, Server], seconds: float
) -> AsyncIterator[Result]:
    found = {name: Samples() for name in scenario.contenders if name in servers}
    for name in found:
        await closed_loop(servers[name].port, scenario.make, _WARM_UP_SECONDS)
    for _ in range(_ROUNDS):
        for name, samples in found.items():
            length = seconds * scenario.length / _ROUNDS
            samples.add(await scenario.load(servers[name].port, scenario.make, length))
            await servers[name].settle()
    for name, samples in found.items():
        count = len(samples.seconds)
        p50, p95, p99 = 1000 * np.percentile(samples.seconds or [np.nan], (50, 95, 99))
        rate = count / samples.elapsed
        yield Result(scenario.name, name, count, samples.errors, rate, *map(float, (p50, p95, p99)))
