"""`python -m bench.stages`, from the repository's root. The gate need not be installed."""

import argparse
import sys
from pathlib import Path
from types import ModuleType

# In place of the package `gate`, whose own import would need the whole server's libraries.
for name, folder in (("gate", "gate"), ("gate.classifiers", "classifiers")):
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [str(Path(__file__).parents[2] / folder)]


def main() -> None:
    from gate.classifiers import telemetry

    telemetry.turn_off()

    from bench.stages import timing
    from gate.classifiers.errors import ClassifierError
    from gate.classifiers.runtime.backends import Runtime

    parser = argparse.ArgumentParser(description="Time each model, with random weights.")
    parser.add_argument("--device", default="auto", help="auto, cpu or cuda")
    parser.add_argument("--backend", default="auto", help="auto, onnx-int8, onnx or torch")
    parser.add_argument("--batch", type=int, action="append", help="a size; repeatable")
    parser.add_argument("--seconds", type=float, default=1, help="for each figure")
    options = parser.parse_args()
    try:
        runtime = Runtime.choose(options.device, options.backend)
    except ClassifierError as error:
        parser.error(str(error))
    found = list(timing.timings(runtime, options.batch, options.seconds))
    print(
        f"{timing.hardware(runtime.device)}; device {runtime.device}, back end {runtime.backend}\n"
    )
    print("\n".join(timing.markdown(found, runtime.device)))


main()
