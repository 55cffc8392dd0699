"""How many everyday chat requests wait for an image pass, under each shipped policy."""

from pathlib import Path

from bench.figures import progress
from bench.scoring import blank_image
from gate import Limits, Network, Request
from gate.classifiers.encoders.store import Store
from gate.classifiers.models import Models
from gate.classifiers.training.data.ordinary import read_ordinary
from gate.engine.runner import Pipeline
from gate.policies.loading import PACKS, load_policy


def shares_that_need_pixels(data: Path, store: Store) -> dict[str, float]:
    models, image = Models(store, {}), blank_image()
    pipelines = {name: Pipeline(load_policy(name), models, Limits(), Network()) for name in PACKS}
    prompts, counts = read_ordinary(data / "ordinary", "dev"), dict.fromkeys(PACKS, 0)
    for prompt in progress(prompts, "ordinary prompts"):
        request = Request.of(prompt.text, image)
        for name, pipeline in pipelines.items():
            counts[name] += pipeline.needs_pixels(pipeline.read(request))
    return {name: count / len(prompts) for name, count in counts.items()}
