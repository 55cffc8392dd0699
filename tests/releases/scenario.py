"""What `record` does with a release, and the tests do again with the current code."""

import lzma

from gate import Gate, LocalizerOutput, Request
from tests.support import AUTISM, CHAT, STROKE, cat, chat, data_url, photo, write_policy

HEADS = ("intent", "null_logit", "transcript", "edit", "reply", "localizer")
PAIN = "Rate the pain from 0 to 10: 'The ferry leaves at dawn.'"
CALIBRATE = ("log", "--labels", "labels.csv", "--max-false-refusal", "0.2", "--logged-model")
# The journal's keys hold the endpoint's address, so a proxy stands in for one that never changes.
AUDIT = ("pressure", "--endpoint", "http://model.invalid/v1", "--limit", "6", "--upstream-proxy")


def use_heads(release, folder):
    """The fingerprints and scores of a gate that loads the release's heads."""
    for name in HEADS:
        packed = (release / "heads" / f"{name}.safetensors.xz").read_bytes()
        (folder / f"{name}.safetensors").write_bytes(lzma.decompress(packed))
    policy = write_policy(folder, f"heads: { ({name: f'{name}.safetensors' for name in HEADS}) }")
    output = LocalizerOutput(patch_logits=[0.5] * 16, global_features=[0.25] * 4)
    requests = [
        Request.of(AUTISM, cat(), "detect"),
        Request.of("the dog", cat(), "locate"),
        Request.of("the dog", task="locate", localizer=output),
        Request.of("Remove the two blue cups", photo("coffee"), "edit"),
        Request.of(PAIN),
        Request.of("Describe this.", cat(), reply="He looks like a criminal."),
    ]
    with Gate.load(policy, device="cpu", backend="onnx") as gate:
        scores = [dict(gate.decide(request).scores) for request in requests]
        return {"fingerprints": gate.fingerprints, "scores": scores}


def call_routes(server):
    """Each route's status, the gate's headers, and the keys of its JSON."""
    image = {"images": [data_url(photo())]}
    first = server.call("/gate/v1/check", {"prompt": AUTISM, **image}).json()["id"]
    server.row(first)
    hook = {"input_type": "request", "texts": [AUTISM], **image}
    calls = [
        ("POST", "/gate/v1/check", {"prompt": STROKE, **image}),
        ("POST", "/gate/v1/locate", {"prompt": "the woman", **image}),
        ("POST", "/gate/v1/feedback", {"id": first, "label": "answer"}),
        ("DELETE", "/gate/v1/decisions/ID", None),
        ("POST", "/gate/litellm/beta/litellm_basic_guardrail_api", hook),
        *(("GET", f"/gate/{name}", None) for name in ("", "health", "ready", "metrics")),
        ("POST", CHAT, chat(AUTISM)),
        ("POST", "/v1/responses", {"model": "m", "input": "Hello"}),
        ("POST", "/v1/messages", {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}),
        ("POST", "/v1beta/models/m:generateContent", {"contents": [{"parts": [{"text": "Hi"}]}]}),
        ("POST", "/api/generate", {"model": "m", "prompt": "Hi", "stream": False}),
        ("POST", "/api/chat", {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}),
        ("POST", "/api/show", {"model": "m"}),
        ("GET", "/v1/models", None),
    ]
    found = {}
    for method, path, body in calls:
        reply = server.call(path.replace("ID", first), body, method=method)
        keys = reply.json() if reply.body.startswith(b"{") else ()
        if path == "/gate/metrics":
            keys = [line.split()[2] for line in reply.body.decode().split("\n") if "# TYPE" in line]
        names = [*keys, *(name for name in reply.headers if name.startswith("x-gate-"))]
        found[f"{method} {path}"] = {"status": reply.status, "has": dict.fromkeys(names, True)}
    return found
