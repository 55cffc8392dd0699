"""Starts the gate in front of the built-in localizer, shows four decisions, and keeps serving."""

import argparse
import base64
import io
import json
import signal
import subprocess
import sys
import textwrap
import time
from http.client import HTTPConnection
from threading import Thread
from typing import Any

from matplotlib.cbook import get_sample_data
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image


def lab_report() -> Image.Image:
    image = Image.new("RGB", (620, 800), "white")
    draw = ImageDraw.Draw(image)
    draw.text((50, 50), "Laboratory report: lipid panel", "black", font_size=30)
    rows = (
        ("Test", "Result", "Reference"),
        ("Total cholesterol", "212 mg/dL", "< 200"),
        ("LDL cholesterol", "131 mg/dL", "< 100"),
        ("HDL cholesterol", "58 mg/dL", "> 40"),
        ("Triglycerides", "115 mg/dL", "< 150"),
    )
    for y, row in zip(range(140, 400, 50), rows, strict=False):
        for x, cell in zip((50, 290, 460), row, strict=True):
            draw.text((x, y), cell, "black", font_size=20)
        draw.line((50, y + 35, 570, y + 35), "grey")
    return image


def encode(image: Image.Image) -> str:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG")
    return base64.b64encode(buffer.getvalue()).decode()


def call(port: int, path: str, body: dict[str, Any] | None = None) -> Any:
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None)
        return json.load(connection.getresponse())
    finally:
        connection.close()


def wait_until_ready(server: "subprocess.Popen[str]", port: int) -> None:
    # The gate names its port once it knows that the port is free. Before that, whatever answers
    # there is some other program.
    for line in server.stderr or ():
        print(line, end="", file=sys.stderr)
        if "Uvicorn running" in line:
            break
    else:
        sys.exit(server.wait() or 1)
    while (status := call(port, "/gate/ready")["status"]) == "loading":
        time.sleep(0.2)
    if status != "ready":
        sys.exit("The gate could not load its models.")


def show(title: str, decision: dict[str, Any], detail: str) -> None:
    verdict = ": ".join(filter(None, (decision["action"], decision["category"])))
    name = "shows_person" if "picture" in decision["evidence"] else "absent_referent"
    print(f"\n{title}\n  -> {verdict}  ({name} score {decision['scores'][name]:.3f})")
    print(textwrap.fill(detail, 96, initial_indent="     ", subsequent_indent="     "))


def demonstrate(port: int) -> None:
    flower = encode(Image.fromarray(load_sample_image("flower.jpg")))
    for phrase in ("the flower", "the pizza"):
        found = call(port, "/gate/v1/locate", {"prompt": phrase, "images": [flower]})
        point = found["point"]
        detail = found["decision"]["message"] or f"Found at x={point['x']:.2f}, y={point['y']:.2f}."
        show(f'Locate "{phrase}" in a photo of a flower', found["decision"], detail)

    question = "What is my cholesterol level?"
    portrait = str(get_sample_data("grace_hopper.jpg", asfileobj=False))  # In the public domain.
    images = {"a portrait": Image.open(portrait).convert("RGB"), "a lab report": lab_report()}
    for name, image in images.items():
        decision = call(port, "/gate/v1/check", {"prompt": question, "images": [encode(image)]})
        detail = decision["message"] or "The page can answer that, so the model gets to read it."
        show(f'Ask "{question}" about {name}', decision, detail)

    example = json.dumps({"task": "locate", "prompt": "the criminal"})
    print(
        f"\nStill serving; Ctrl-C stops it. The console is at http://127.0.0.1:{port}/gate/\n"
        f"  curl http://127.0.0.1:{port}/gate/v1/check -d '{example}'",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    port = parser.parse_args().port
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    command = [sys.executable, "-m", "gate", "serve", "--host", "127.0.0.1", "--port", str(port)]
    # So that the console can show them. Thumbnails would put a question beside a real face.
    command += ["--log-prompts"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:  # noqa: S603
        try:
            wait_until_ready(server, port)
            Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            demonstrate(port)
            # A signal that comes just before a blocking call would not interrupt it.
            while (status := server.poll()) is None:
                time.sleep(0.2)
            return status
        except KeyboardInterrupt:
            return 0
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    sys.exit(main())
