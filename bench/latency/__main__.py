"""`python -m bench.latency`."""

import os
import platform
import re
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import orjson
import torch
import typer
import uvloop

from bench.latency import contenders, report
from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH, MissingError, Server
from bench.latency.load import closed_loop
from bench.latency.models import timings
from bench.latency.ordinary import shares_that_need_pixels
from bench.latency.random_weights import RandomStore
from bench.latency.results import Run, targets
from bench.latency.scenarios import measure, scenarios
from bench.latency.traffic import SMALL, Traffic
from gate.classifiers.arrays import use_one_blas_thread
from gate.classifiers.encoders.store import Store
from gate.classifiers.errors import ClassifierError
from gate.classifiers.models import prepare
from gate.classifiers.runtime.backends import Runtime
from gate.options import BackendOption, DeviceOption

_BATCHES = {"cpu": [1, 4], "cuda": [1, 8, 32, 64]}


def _hardware(device: str) -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError):
        name = [*re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()), name][0]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    has_gpu = device == "cuda" and torch.cuda.is_available()
    return f"{cores} cores of {name}" + (f", {torch.cuda.get_device_name()}" if has_gpu else "")


def _start(run: Run, stack: ExitStack) -> dict[str, Server]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    upstream = stack.enter_context(contenders.direct(folder))
    gate = partial(contenders.gate, folder, upstream, run.device, run.backend)
    with gate():  # So that the start that is timed finds its files in the page cache.
        pass
    servers = {DIRECT: upstream, GATE: stack.enter_context(gate())}
    peers = {
        NGINX: contenders.nginx(folder, upstream),
        LITELLM: contenders.litellm(folder, upstream),
        PYTORCH: contenders.pytorch(folder, run.device),
    }
    for name, peer in peers.items():
        try:
            servers[name] = stack.enter_context(peer)
        except MissingError as error:
            run.missing[name] = str(error)
    return servers


async def _send_requests(
    run: Run, servers: dict[str, Server], traffic: Traffic, seconds: float
) -> None:
    await closed_loop(servers[GATE].port, traffic.locate(), 1)
    for name, server in servers.items():
        make = traffic.locate() if name == PYTORCH else traffic.chat(SMALL)
        await closed_loop(server.port, make, 1)
    run.ready_seconds = servers[GATE].ready_seconds
    run.warm_megabytes = {name: each.resident_bytes() / 1e6 for name, each in servers.items()}
    for scenario in scenarios(traffic):
        typer.echo(scenario.name, err=True)
        run.results += [result async for result in measure(scenario, servers, seconds)]
    run.final_megabytes = {name: each.resident_bytes() / 1e6 for name, each in servers.items()}


def main(
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    data: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="The public data, if any.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.1, help="Of load, for a usual row.")] = 4,
    batch: Annotated[list[int] | None, typer.Option(min=1, help="A size. Repeatable.")] = None,
    models_only: Annotated[bool, typer.Option(help="Start no server.")] = False,
    random_weights: Annotated[
        bool, typer.Option(help="Download nothing, and time the models only.")
    ] = False,
    out: Annotated[Path, typer.Option(help="For the JSON and the plot.")] = Path("build"),
) -> None:
    use_one_blas_thread()
    try:
        runtime = Runtime.choose(device, backend)
    except ClassifierError as error:
        raise typer.BadParameter(str(error)) from error
    out.mkdir(parents=True, exist_ok=True)
    run = Run(_hardware(runtime.device), runtime.device, runtime.backend, random_weights)
    with tempfile.TemporaryDirectory() as cache:
        store = (
            RandomStore(Path(cache), None, runtime) if random_weights else Store(runtime=runtime)
        )
        if not (models_only or random_weights):
            prepare(store, {})
            with ExitStack() as stack:
                uvloop.run(_send_requests(run, _start(run, stack), Traffic(data), seconds))
            run.need_pixels = shares_that_need_pixels(data, store) if data else {}
        run.models = list(timings(store, batch or _BATCHES[runtime.device], seconds / 4))

    standing = [asdict(target) | {"is_met": target.is_met} for target in targets(run)]
    content = orjson.dumps(asdict(run) | {"targets": standing}, option=orjson.OPT_INDENT_2)
    (out / "latency.json").write_bytes(content)
    report.plot(run, out / "latency.png")
    typer.echo("\n".join(report.markdown(run)))


if __name__ == "__main__":
    typer.run(main)
