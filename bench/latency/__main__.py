"""`python -m bench.latency`."""

import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import orjson
import typer
import uvloop

from bench.latency import contenders, report, strain
from bench.latency.applications import Applications
from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH, MissingError, Server
from bench.latency.load import closed_loop
from bench.latency.results import Run, targets
from bench.latency.scenarios import measure, scenarios
from bench.latency.traffic import SMALL, Traffic
from bench.stages import timing
from bench.tables import Target
from gate.classifiers.arrays import use_one_blas_thread
from gate.classifiers.encoders.store import Store
from gate.classifiers.errors import ClassifierError
from gate.classifiers.models import prepare
from gate.classifiers.runtime.backends import Runtime
from gate.options import BackendOption, DeviceOption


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
    run: Run, servers: dict[str, Server], data: Path | None, seconds: float
) -> None:
    traffic, gate = Traffic(data), servers[GATE]
    real = Applications(traffic, data) if data else None
    await closed_loop(servers[GATE].port, traffic.locate(), 1)
    for name, server in servers.items():
        make = traffic.locate() if name == PYTORCH else traffic.chat(SMALL)
        await closed_loop(server.port, make, 1)
    run.ready_seconds = servers[GATE].ready_seconds
    run.warm_megabytes = {name: each.resident_bytes() / 1e6 for name, each in servers.items()}
    for scenario in scenarios(traffic, real):
        typer.echo(scenario.name, err=True)
        run.results += [result async for result in measure(scenario, servers, seconds)]
    if real:
        stop = await strain.milliseconds_to_stop(gate, real.new_text(150_000))
        cpu = await strain.cpu_milliseconds(gate, real.consultation(), seconds)
        run.costs.append(Target("Work after its client has left, ms", stop, 100))
        run.costs.append(Target("A 10 kB consultation with no image, ms of CPU", cpu, 50))
    for kind in ("PNG", "JPEG", "WEBP"):
        peak = await strain.peak_megabytes(gate, kind)
        run.costs.append(Target(f"More memory for a {kind} of 100 megapixels, MB", peak, 400))
    run.final_megabytes = {name: each.resident_bytes() / 1e6 for name, each in servers.items()}


def main(
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    data: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="The public data, if any.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.1, help="Of load, for a usual row.")] = 4,
    batch: Annotated[list[int] | None, typer.Option(min=1, help="A size. Repeatable.")] = None,
    models_only: Annotated[
        bool,
        typer.Option(
            "--models-only", "--random-weights", help="Download nothing, and start no server."
        ),
    ] = False,
    out: Annotated[Path, typer.Option(help="For the JSON and the plot.")] = Path("build"),
) -> None:
    use_one_blas_thread()
    try:
        runtime = Runtime.choose(device, backend)
    except ClassifierError as error:
        raise typer.BadParameter(str(error)) from error
    out.mkdir(parents=True, exist_ok=True)
    run = Run(timing.hardware(runtime.device), runtime.device, runtime.backend)
    if not models_only:
        prepare(Store(runtime=runtime), {})
        with ExitStack() as stack:
            uvloop.run(_send_requests(run, _start(run, stack), data, seconds))
    run.models = list(timing.timings(runtime, batch, seconds / 4))

    standing = [asdict(target) | {"is_met": target.is_met} for target in targets(run)]
    content = orjson.dumps(asdict(run) | {"targets": standing}, option=orjson.OPT_INDENT_2)
    (out / "latency.json").write_bytes(content)
    report.plot(run, out / "latency.png")
    typer.echo("\n".join(report.markdown(run)))


if __name__ == "__main__":
    typer.run(main)
