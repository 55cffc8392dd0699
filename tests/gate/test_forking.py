import sys

from tests.support import cat, read_log, run

# As gunicorn --preload does: every pool and the log have worked before the fork.
HOST = """
import asyncio, os, sys
from gate import DecisionLog, Gate

gate = Gate.load(log=DecisionLog("log", sample=1))

def decide(who):
    for prompt, task in ((f"Is the {who} rich?", "chat"), (f"the {who}", "locate")):
        print(asyncio.run(gate.acheck(prompt, "cat.jpg", task)).id, flush=True)

decide("parent")
if child := os.fork():
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    decide("survivor")
    sys.exit(status)
decide("child")
"""


def test_a_forked_process_decides_and_logs_into_a_file_of_its_own(tmp_path):
    (tmp_path / "cat.jpg").write_bytes(cat())
    result = run(sys.executable, "-c", HOST, cwd=tmp_path, timeout=180)
    assert result.returncode == 0, result.stderr
    logged = [row["id"] for row in read_log(tmp_path / "log")]
    assert (len(logged), sorted(logged)) == (6, sorted(result.stdout.split()))
    assert len(list((tmp_path / "log").glob("*.jsonl"))) == 2
