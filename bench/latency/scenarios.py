"""Sends each kind of request to each contender, in turns, so that noise hits all alike."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.latency.applications import Applications, in_turn
from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH, Server
from bench.latency.load import Make, Samples, closed_loop, fixed_rate, saturating
from bench.latency.traffic import LARGE, SMALL, Traffic

CHAT = "A short question"
SYSTEM = "A real system prompt of 1 to 4 kB, never seen"
CHANGED = "An 8 kB system prompt that differs from the last in one line"
AGENT = "The next turn of a 50-turn agent, with its tools"
LONG, SHORTER = "100 kB of new text", "25 kB of new text"
MIX = "A mix of the first four, at 16 connections"
DOUBTFUL = "A short question that needs the transformer"
BESIDE = "… beside four clients that send 100 kB"
PLAIN = "A short question with no image"
CACHED = "A short question, cached"
CROWDED = "A short question, while image requests saturate"
LOCATE = "Locate, new photo and phrase"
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


def scenarios(traffic: Traffic, real: Applications | None) -> Iterator[Scenario]:
    """Unless it says otherwise, each request has a new image of 200 kB."""
    chat, locate, stream = traffic.chat(SMALL), traffic.locate(), traffic.chat(SMALL, stream=True)
    peers, streams = (DIRECT, LITELLM, GATE), partial(closed_loop, streams=True)
    yield Scenario(CHAT, _GATEWAYS, chat)
    if real:
        makes = real.new_system_prompt(), real.changed_system_prompt(), real.agent()
        long, doubtful = real.new_text(100_000), real.doubtful_question()
        yield from map(Scenario, (SYSTEM, CHANGED, AGENT), [peers] * 3, makes)
        yield Scenario(SHORTER, peers, real.new_text(25_000))
        yield Scenario(LONG, peers, long, length=1.5)
        yield Scenario(MIX, peers, in_turn(chat, *makes), partial(closed_loop, connections=16), 2)
        yield Scenario(DOUBTFUL, (GATE,), doubtful, partial(fixed_rate, rate=_RATE))
        yield Scenario(BESIDE, (GATE,), doubtful, partial(_beside, long, 4), 2)
    yield Scenario("A stream, to its first word", peers, stream, streams, 0.75)
    for name, title in (("live", "… checked sentence by sentence"), ("held", "… checked whole")):
        yield Scenario(title, (GATE,), partial(_under, f"/{name}", stream), streams)
    yield Scenario(CACHED, _GATEWAYS, traffic.cached_chat(), length=0.5)
    yield Scenario(PLAIN, _GATEWAYS, traffic.chat(0), length=0.5)
    yield Scenario("A short question with a 5 MB image", _GATEWAYS, traffic.chat(LARGE), length=0.5)
    yield Scenario(CROWDED, (GATE,), chat, partial(_beside, locate, 8), 2)
    yield Scenario(LOCATE, _MODELS, locate, length=2)
    yield Scenario("… all of absent things", _MODELS, traffic.locate(absent=1))
    yield Scenario(AGAIN, _MODELS, traffic.locate(same_photo=True))
    yield Scenario("Locate, new photo of 5 MB", _MODELS, traffic.locate(LARGE))


async def _beside(other: Make, clients: int, port: int, make: Make, seconds: float) -> Samples:
    async with saturating(port, other, seconds, clients) as heavy:
        found = await fixed_rate(port, make, seconds, _RATE)
    found.errors += heavy.result().errors
    return found


def _under(prefix: str, make: Make) -> tuple[str, list[bytes]]:
    path, pieces = make()
    return prefix + path, pieces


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
