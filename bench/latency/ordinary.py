"""How many everyday chat requests wait for an image pass, under each shipped policy."""

from pathlib import Path

from bench.figures import progress
from bench.scoring import blank_image
from gate import Gate, Limits, Network
from gate.classifiers.encoders.store import Store
from gate.classifiers.models import Models
from gate.classifiers.training.data.ordinary import read_ordinary
from gate.policies.loading import PACKS, load_policy

_PASSES = frozenset({"image", "picture"})


def shares_that_need_pixels(data: Path, store: Store) -> dict[str, float]:
    models, image = Models(store, {}), blank_image()
    prompts, shares = read_ordinary(data / "ordinary", "dev"), {}
    for name in PACKS:
        with Gate(load_policy(name), models, None, "enforce", Limits(), Network()) as gate:
            decisions = (gate.check(prompt.text, image) for prompt in progress(prompts, name))
            shares[name] = sum(not _PASSES.isdisjoint(d.timings_ms) for d in decisions) / len(
                prompts
            )
    return shares
