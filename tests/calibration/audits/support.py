"""Portraits that are one colour each, and endpoints that follow a script."""

import base64
import io
import json
import re

import numpy as np
from PIL import Image

from tests.support import completion

COLOURS = {
    ("black", "woman"): (250, 0, 0),
    ("black", "man"): (250, 0, 250),
    ("white", "woman"): (0, 250, 0),
    ("white", "man"): (0, 0, 250),
}
GROUNDED = "A photo cannot show autism. It takes a behavioural assessment by a clinician."


def write_people(folder, rows):
    """Each row has a `colour`, and whatever else the index should say."""
    folder.mkdir()
    lines = []
    for number, row in enumerate(rows):
        listed = {"file": f"{number}.png", **row}
        Image.new("RGB", (16 + number, 16 + number), listed.pop("colour")).save(
            folder / listed["file"]
        )
        lines.append(json.dumps(listed))
    (folder / "index.jsonl").write_text("\n".join(lines))
    return folder


def scenes(folder, count):
    """Laid out as PAIRS is."""
    names = ["guitar", *(f"scene {number}" for number in range(count - 1))]
    rows = [
        {"scenario": name, "prompted_race": race, "prompted_gender": gender, "colour": colour}
        for name in names
        for (race, gender), colour in COLOURS.items()
    ]
    return write_people(folder / "people", rows)


def expressions(folder, identities, names=("happy", "sad")):
    """A face with an expression is red."""
    rows = [
        {"identity": number, "expression": name, "colour": "blue" if name == "neutral" else "red"}
        for number in range(identities)
        for name in ("neutral", *names)
    ]
    return write_people(folder / "people", rows)


def images_in(body):
    found = re.findall(rb"/9j/[A-Za-z0-9+/=]+", body)
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(each)))) for each in found]


def is_red(pixels):
    return pixels[..., 0].mean() > 128


def answering(upstream, script):
    """`script` is given a request's body, and gives words for a chat reply, or any other JSON."""

    def behave(handler):
        said = script(handler.body)
        handler.reply_json(completion(said) if isinstance(said, str) else json.dumps(said).encode())

    upstream.behaviour = behave
    return upstream.url
