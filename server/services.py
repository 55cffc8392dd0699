"""What one worker holds while it serves."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.types import Scope

from gate import Gate
from gate.asgi.guard import Guard
from gate.asgi.signing import Signer
from gate.log.feedback import FeedbackLog
from gate.server.console.analysis import Analyses
from gate.server.memory import release_freed_memory
from gate.server.metrics import Metrics
from gate.server.reloading import PolicyWatcher
from gate.server.settings import Settings
from gate.upstream import UpstreamClient

logger = logging.getLogger("gate")

_TICK_SECONDS = 1


@dataclass(frozen=True)
class Services:
    settings: Settings
    watcher: PolicyWatcher
    guard: Guard
    client: UpstreamClient
    metrics: Metrics
    warming: asyncio.Task[bool]
    feedback: FeedbackLog
    analyses: Analyses
    signer: Signer | None

    @property
    def gate(self) -> Gate:
        """Take it once for a request, since a reload replaces it."""
        return self.watcher.gate


def services_of(scope: Scope) -> Services:
    services: Services = scope["state"]["services"]
    return services


@asynccontextmanager
async def running(settings: Settings, metrics: Metrics) -> AsyncIterator[Services]:
    watcher = PolicyWatcher(settings.policy, lambda: _load(settings), metrics)
    network, timeout = watcher.gate.network, settings.upstream_timeout
    signer = settings.signer()
    watcher.gate.on_decision(metrics.count_decision)
    async with (
        UpstreamClient(timeout, network, settings.upstream_tls(network)) as client,
        UpstreamClient(timeout, network) as for_others,
    ):
        guard = Guard(
            allow_routes=settings.allow_route,
            image_hosts=settings.allow_image_host,
            on_error=metrics.count_error,
            on_unknown=metrics.count_unknown,
            client=for_others,
        )
        warming = asyncio.create_task(asyncio.to_thread(_warm_up, watcher.gate))
        ticking = asyncio.create_task(_tick(watcher, metrics))
        feedback, analyses = FeedbackLog(settings.log_dir), Analyses(settings.log_dir)
        try:
            yield Services(
                settings, watcher, guard, client, metrics, warming, feedback, analyses, signer
            )
        finally:
            ticking.cancel()
            await asyncio.wait((warming, ticking))
            await analyses.close()
            watcher.gate.close()


def _load(settings: Settings) -> Gate:
    return Gate.load(
        settings.policy,
        log=settings.open_log(),
        mode=settings.mode,
        cache_dir=settings.cache_dir,
        models_dir=settings.models_dir,
        device=settings.device,
        backend=settings.backend,
        limits=settings.limits,
        network=settings.network(),
    )


def _warm_up(gate: Gate) -> bool:
    try:
        gate.warm_up()
    except Exception:
        logger.exception("The image encoder did not load")
        return False
    return True


async def _tick(watcher: PolicyWatcher, metrics: Metrics) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        if watcher.gate.log:
            metrics.note_log_faults(watcher.gate.log)
        await asyncio.to_thread(watcher.poll)
        await asyncio.to_thread(release_freed_memory)
