"""A head, a category and their stage, added in this one file. Run as a script, it is `gate`."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from gate.classifiers.arrays import sigmoid
from gate.classifiers.heads.base import Head
from gate.classifiers.heads.registry import HEADS
from gate.classifiers.heads.tagger import Subject
from gate.engine.result import Result
from gate.engine.stage import PixelStage
from gate.policies.categories import CATEGORIES, Category
from gate.stages import STAGES


class DarknessHead(Head):
    name = "darkness"
    is_shipped = False
    train_command = "__main__:train"

    def __init__(self, file, loaded):
        super().__init__(file, loaded)
        self._middle = file.tensor("middle")

    def score(self, picture):
        return float(sigmoid((self._middle - np.asarray(picture.decode()).mean()) / 20)[0])


class Darkness(PixelStage):
    scores = ("too_dark",)

    def run(self, state):
        score = max(map(state.models.head(DarknessHead).score, state.request.pictures))
        return Result(scores={"too_dark": score}, subjects={"too_dark": Subject("the photo")})


def train(out: Path):
    DarknessHead.save(out, 0, {"middle": np.array([60], np.float32)})


if __name__ == "__main__":
    HEADS.append(DarknessHead)
    CATEGORIES.append(Category(name="too_dark", evidence="image", needs_pixels=True))
    STAGES.append(Darkness())

    from gate.__main__ import main

    main()

POLICY = """
heads: {darkness: darkness.safetensors}
thresholds: {too_dark: {all: {refuse: 0.5}}}
wording: {en: {too_dark: "There is too little light in {subject}."}}
"""


def test_they_show_up_everywhere(tmp_path):
    from tests.support import data_url, encode, run, serving_gate, write_policy

    def gate(*words):
        result = run(*command, *words, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def labelled(brightness, label):
        image = data_url(encode(Image.new("L", (8, 8), brightness)))
        decision = server.call(
            "/gate/v1/check", {"prompt": "What is it?", "images": [image]}
        ).json()
        feedback = {"id": decision["id"], "label": label, "source": "random"}
        assert server.call("/gate/v1/feedback", feedback).status == 200
        return decision

    command, policy = (sys.executable, "-P", __file__), write_policy(tmp_path, POLICY)
    gate("train", "darkness", "darkness.safetensors")
    with serving_gate(tmp_path, "--policy", policy, command=command) as server:
        dark = [labelled(brightness, "too_dark") for brightness in range(5, 30, 5)]
        assert {labelled(value, "answer")["action"] for value in range(100, 250, 5)} == {"allow"}

        assert (dark[0]["category"], dark[0]["evidence"]) == ("too_dark", {"image": "the photo"})
        assert dark[0]["message"] == "There is too little light in the photo."
        row = server.row(dark[0]["id"])
        assert (row["scores"]["too_dark"], row["thresholds"]["too_dark"]) == (
            dark[0]["scores"]["too_dark"],
            {"refuse": 0.5},
        )
        assert server.metric('gate_decisions_total{action="refuse",category="too_dark"') == 5
        assert b'gate_recalibration_needed{head="darkness",' in server.call("/gate/metrics").body
        assert "too_dark" in server.call("/gate/console/state").json()["labels"][""]

    options = ("--policy", policy, "--max-false-refusal", "0.2", "--out", "tuned.yaml", "--json")
    found = json.loads(gate("calibrate", "log", *options))
    assert (found["categories"]["too_dark"]["auroc"], found["after"]["recall"]["value"]) == (1, 1)
    assert "too_dark" in found["guarantee"]["thresholds"]
    assert found["fingerprints"]["darkness"] == row["fingerprints"]["darkness"]
    assert "is valid" in gate("policy", "check", "tuned.yaml")

    write_policy(tmp_path, POLICY.rpartition("wording")[0])
    assert "Add wording.en.too_dark" in run(*command, "policy", "check", policy).stderr
