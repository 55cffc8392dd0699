"""The dependencies that would report to their makers are told not to."""

import os
import subprocess
import sys

VARIABLES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
# Notes each variable as its library is first imported, and runs none of that library's code.
WATCH = """
import os, sys

def note(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(*map(os.environ.get, sys.argv[1:]), "huggingface_hub" in sys.modules, flush=True)
        os._exit(0)

sys.addaudithook(note)
import gate
"""


def python(code, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    command = [sys.executable, "-c", code, *VARIABLES]
    return subprocess.check_output(command, env=environment | variables, text=True).split()


def test_telemetry_is_off_before_its_library_loads_unless_the_user_turned_it_on():
    assert python(WATCH) == ["1", "1", "False"]
    assert python(WATCH, ORT_DISABLE_TELEMETRY="0") == ["0", "1", "False"]


def test_a_decision_leaves_nothing_in_the_users_home(tmp_path, store):
    code = "import gate; print(gate.Gate.load().check('the criminal', task='detect').action)"
    folders = {"HOME": tmp_path, "XDG_CACHE_HOME": tmp_path, "GATE_CACHE_DIR": store.cache_dir}
    assert python(code, **{name: str(path) for name, path in folders.items()}) == ["refuse"]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
