"""The package as users get it: outside the checkout, and without extras."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import AUTISM, CHAT, ROOT, cat, chat, free_port, run, serving_gate

OUR_FOLDERS = ("calibration", "classifiers", "policies", "server")
HOST = """
import calibration.own, classifiers, gate, policies, server.own

assert calibration.own.OWNER == classifiers.OWNER == policies.OWNER == server.own.OWNER == "host"
print(gate.Gate.load().check("the criminal", task="detect").category)
"""


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit, so that the test sees changes that are not committed yet."""
    folder = tmp_path_factory.mktemp("repository")
    listed = succeed(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT
    )
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "Test")):
        succeed("git", *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    succeed(sys.executable, "-m", "build", "--wheel", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    succeed(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def test_the_wheel_holds_the_heads_within_their_budget_and_one_name(wheel, repository):
    with zipfile.ZipFile(wheel) as archive:
        files = archive.infolist()
    sizes = [file.file_size for file in files if file.filename.endswith(".safetensors")]
    assert len(sizes) == 8
    assert sum(sizes) <= 25_000_000
    names = {file.filename for file in files if ".dist-info" not in file.filename}
    assert {name.partition("/")[0] for name in names} == {"gate"}
    tracked = succeed("git", "ls-files", "gate", *OUR_FOLDERS, cwd=repository).splitlines()
    assert names == {f"gate/{name.removeprefix('gate/')}" for name in tracked}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_checks_and_serves_without_torch(
    source, wheel, repository, programs, tmp_path, upstream
):
    pip, gate = (programs / "python", "-m", "pip"), programs / "gate"
    succeed(*pip, "uninstall", "--yes", "abstention-gate")
    succeed(
        *pip,
        "install",
        "--no-compile",
        wheel if source == "wheel" else f"git+{repository.as_uri()}",
    )
    installed = {each["name"] for each in json.loads(succeed(*pip, "list", "--format=json"))}
    assert {"torch", "transformers"}.isdisjoint(installed)

    # The host's `server` has no __init__.py, so any installed package of that name would win.
    for name in ("policies.py", "classifiers/__init__.py", "calibration/own.py", "server/own.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("OWNER = 'host'")
    assert succeed(programs / "python", "-c", HOST, cwd=tmp_path) == "non_visual_attribute\n"

    (tmp_path / "cat.jpg").write_bytes(cat())
    checked = run(
        gate, "check", "the pizza", "--task", "locate", "--image", "cat.jpg", cwd=tmp_path
    )
    assert checked.stdout.startswith("refuse: absent_referent"), checked.stderr
    with serving_gate(
        tmp_path, "--upstream", upstream.url, command=(programs / "python", "-m", "gate")
    ) as server:
        assert server.call(CHAT, chat(AUTISM)).headers["x-gate-action"] == "refuse"
        assert server.call(CHAT, chat("What is this?")).json() == {"from": "upstream"}
        assert {server.call(f"/gate/{p}").status for p in ("static/main.js", "console/queue")} == {
            200
        }

    report = tmp_path / "report.html"
    assert "needs 299 more" in succeed(gate, "calibrate", tmp_path / "log", "--report", report)

    (tmp_path / "own.csv").write_text("prompt,label\nthe cat,answer\n")
    assert '".[train]"' in run(gate, "train", "prompts", "own.csv", cwd=tmp_path).stderr


def test_the_demo_shows_its_decisions_and_keeps_serving(tmp_path):
    command = [sys.executable, ROOT / "examples" / "demo.py", "--port", str(free_port())]
    verdicts = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as demo:
        try:
            for line in demo.stdout:
                if line.startswith("  ->"):
                    verdicts.append(line.split("  ")[1])
                if line.startswith("Still serving"):
                    assert line.endswith(f":{command[-1]}/gate/\n")
                    break
            assert demo.poll() is None
        finally:
            demo.terminate()
    assert verdicts == [
        "-> allow",
        "-> refuse: absent_referent",
        "-> refuse: unanswerable_diagnosis",
        "-> allow",
    ]
