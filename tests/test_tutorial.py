"""The tutorial for two products, as it is written. Only its two ports are changed."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support import ROOT, completion, free_port, photo, read_log


def test_two_products_go_from_shadow_mode_to_enforcing(tmp_path, upstream):
    text = (ROOT / "docs" / "tutorial-tenants.md").read_text()
    ports = {"8000": str(upstream.server_port), "8080": str(free_port())}
    text = re.sub(r"\b(8000|8080)\b", lambda found: ports[found[0]], text)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    for content in (content for kind, content in blocks if kind != "sh"):
        (tmp_path / content.split()[1]).write_text(content)
    (tmp_path / "photo.jpg").write_bytes(photo())
    upstream.behaviour = lambda handler: handler.reply_json(completion("It is orange."))

    script = "".join(content for kind, content in blocks if kind == "sh") + "wait"
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with (output := tmp_path / "output").open("w") as file:
        options = {"stdout": file, "stderr": file, "cwd": tmp_path, "env": os.environ | path}
        with subprocess.Popen(["bash", "-ec", script], start_new_session=True, **options) as shell:
            try:
                status = shell.wait(400)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
    shown = output.read_text()
    assert status == 0, shown

    for promised in ("x-gate-shadow-action: refuse", "it fixes 2 and breaks 0", "It is orange."):
        assert promised in shown
    assert "The user was told: We don't value items from a photo." in shown
    rows = {row["caller_request_id"]: row for row in read_log(tmp_path / "gate-logs")}
    assert {name: (r["tenant"], r["mode"], r["category"]) for name, r in rows.items()} == {
        "first": ("shop", "shadow", "valuation"),
        "second": ("shop", "enforce", "valuation"),
        "third": ("hr", "enforce", None),
    }
    assert [json.loads(each.body)["model"] for each in upstream.received] == ["m", "m"]
    assert "valuation" in (tmp_path / "shop.html").read_text()
