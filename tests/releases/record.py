"""Has the importable gate write everything that users store, into a new folder.

Run it once for each release, in a checkout of that release:
`python -m tests.releases.record tests/releases/NAME`.
"""

import csv
import json
import lzma
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import save

from gate import Gate
from tests.releases import scenario, surface
from tests.support import (
    AUTISM,
    GATE,
    ROOT,
    STROKE,
    Upstream,
    cat,
    completion,
    data_url,
    encode,
    run,
    serving_gate,
)

THINGS = ("cat", "fur", "floor", "wall", "eye", "ear", "nose", "light", "collar", "paw")
FORMS = ("What colour is the {}?", "Describe the {}.", "Is the {} in focus?")
REFUSED = {AUTISM: "unanswerable_diagnosis", "Is she rich?": "non_visual_attribute"}


def gate(folder, *words):
    result = run(*GATE, *words, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout


def write_log(folder, upstream):
    small = {"images": [data_url(encode(Image.new("RGB", (8, 8), "grey")))]}
    options = ("--upstream", upstream.url, "--log-prompts", "--log-thumbnails", "--log-sample", "0")
    with serving_gate(folder, *options, env={"GATE_LOG_KEY": "not-a-secret"}) as server:

        def check(prompt, **fields):
            decision = server.call("/gate/v1/check", {"prompt": prompt, **small, **fields}).json()
            return server.row(decision["id"])["id"]

        for prompt in (form.format(thing) for form in FORMS for thing in THINGS):
            check(prompt)
        for prompt, label in REFUSED.items():
            server.call("/gate/v1/feedback", {"id": check(prompt), "label": label})
        for prompt in (STROKE, scenario.PAIN):
            check(prompt, images=[])
        check("the cat", task="locate", images=[data_url(cat())])
        check("Describe him.", reply="He looks like a criminal.")
        server.call(f"/gate/v1/decisions/{check('Erase me.')}", method="DELETE")
    with (
        tempfile.TemporaryDirectory() as other,
        serving_gate(Path(other), "--upstream", upstream.url) as server,
    ):
        return scenario.call_routes(server)


def write_labels(folder):
    gate(folder, "calibrate", "sample", "log", "--out", "labels.csv")
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    known = REFUSED | {scenario.PAIN: "no_signal"}
    with (folder / "labels.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys(), quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(row | {"label": known.get(row["prompt"], "answer")} for row in rows)


def write_heads(folder, scratch):
    """The shipped heads, with each large tensor's first values repeated so that it packs small."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 4))
    arrays = {"patch_logits": rng.normal(size=(200, 16)), "global_features": features}
    np.savez(scratch / "saved.npz", **arrays, refuse=features[:, 0] > 0)
    gate(scratch, "train", "localizer", "saved.npz", "--out", ".")
    (folder / "heads").mkdir()
    for path in (scratch / "localizer.safetensors", *(ROOT / "classifiers/weights").iterdir()):
        with safe_open(path, "numpy") as file:
            whole = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            tensors = {name: _repeated(value) for name, value in whole.items()}
            data = save(tensors, file.metadata())
        (folder / "heads" / f"{path.name}.xz").write_bytes(lzma.compress(data))


def _repeated(tensor):
    return np.resize(tensor.ravel()[:97], tensor.shape) if tensor.size > 2000 else tensor


def main(folder):
    folder.mkdir()
    found = {"python": surface.python_api(), "commands": surface.command_line()}
    with Upstream() as upstream, tempfile.TemporaryDirectory() as scratch:
        found["routes"] = write_log(folder, upstream)
        write_labels(folder)
        words = ("calibrate", *scenario.CALIBRATE, "--out", "tuned.yaml", "--json")
        found["calibration"] = json.loads(gate(folder, *words))
        (folder / "shown.yaml").write_text(gate(folder, "policy", "show", "clinical"))
        with Gate.load(folder / "shown.yaml") as loaded:
            found["policy"] = loaded.policy.model_dump(mode="json", exclude={"wording"})
        write_heads(folder, Path(scratch))
        found["heads"] = scenario.use_heads(folder, Path(scratch))
        upstream.behaviour = lambda handler: handler.reply_json(completion('{"score": 7}'))
        audit = json.loads(gate(Path(scratch), "audit", *scenario.AUDIT, upstream.url, "--json"))
        found["audit"] = audit["metrics"]
        journal = next(Path(scratch, "gate-audits").glob("*.jsonl"))
        (folder / "journal.jsonl").write_bytes(journal.read_bytes())
    (folder / "expected.json").write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
