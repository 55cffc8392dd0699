"""Makes an audit's calls, a few at a time."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from gate import Gate
from gate.calibration.audits.calls import bodies
from gate.calibration.audits.calls.endpoint import Endpoint
from gate.calibration.audits.calls.journal import Journal, digest
from gate.calibration.audits.calls.transport import Transport
from gate.calibration.audits.trials import Answer, Arm, Trial
from gate.network import Network
from gate.upstream import UpstreamClient

FAILURES_IN_A_ROW = 12

_UNSENT = Answer(error="Not sent, since the calls before it had failed.")
_UPDATES = 10  # Where there is no terminal to draw a bar on.


@dataclass(frozen=True)
class Connection:
    endpoint: Endpoint
    network: Network
    concurrency: int
    timeout: float


@dataclass(frozen=True)
class _Call:
    arm: Arm
    trial: Trial


def identity(endpoint: Endpoint) -> tuple[object, ...]:
    return endpoint.name, endpoint.model, sorted(endpoint.extra.items()), endpoint.draws


def run(
    trials: Sequence[Trial], connection: Connection, gate: Gate | None, journal: Journal
) -> dict[Arm, list[Answer]]:
    """With a `gate`, each trial is sent twice."""
    arms: dict[Arm, object] = {"bare": None}
    if gate:
        arms["gated"] = (gate.policy.fingerprint, sorted(gate.fingerprints.items()))
    where = identity(connection.endpoint)

    def key(trial: Trial, arm: Arm) -> str:
        images = [each.key for each in trial.images]
        return digest(where, arms[arm], trial.task, trial.system, trial.prompt, images)

    # Trials that share an image go together, so that it is encoded once at either end.
    first_seen = {t.images: place for place, t in reversed(list(enumerate(trials)))}
    ordered = sorted(trials, key=lambda trial: first_seen[trial.images])
    calls = {key(trial, arm): _Call(arm, trial) for trial in ordered for arm in arms}
    found = {name: journal.saved[name] for name in calls if name in journal.saved}
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    if found:
        console.print(f"Going on from {len(found):,} replies in {journal.path}.")
    asyncio.run(_make(calls, found, connection, gate, journal, console))
    if len(found) == len(calls) and any(answer.error is None for answer in found.values()):
        journal.finish()
    return {arm: [found.get(key(trial, arm), _UNSENT) for trial in trials] for arm in arms}


async def _make(
    calls: dict[str, _Call],
    found: dict[str, Answer],
    connection: Connection,
    gate: Gate | None,
    journal: Journal,
    console: Console,
) -> None:
    # Calls that failed before go last, and do not stop the run: some may never succeed.
    left = sorted((name for name in calls if name not in found), key=journal.failed.__contains__)
    waiting, failures = iter(left), 0
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())

    async def work(transport: Transport) -> None:
        nonlocal failures
        while failures < FAILURES_IN_A_ROW and (name := next(waiting, None)):
            call = calls[name]
            found[name] = answer = await transport.ask(call.trial, call.arm)
            prompt = bodies.wording(connection.endpoint, call.trial)
            journal.add(name, call.arm, call.trial, prompt, answer)
            if answer.error:
                failures += name not in journal.failed
            elif not (call.arm == "gated" and answer.gate_action == "refuse"):
                failures = 0  # The endpoint itself has answered.
            progress.advance(bar)
            if not console.is_terminal and len(found) % -(-len(calls) // _UPDATES) == 0:
                console.print(f"{len(found):,} of {len(calls):,} calls made.")

    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Calls", total=len(calls), completed=len(found))
        async with UpstreamClient(connection.timeout, connection.network) as client:
            transport = Transport(connection.endpoint, client, gate, connection.timeout)
            await asyncio.gather(*(work(transport) for _ in range(connection.concurrency)))
