"""What is left when the gate, or one of its processes, is stopped."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from tests.support import CHAT, DESCRIBE, chat, chunk_event, eventually, serving_gate


def workers(server):
    children = psutil.Process(server.process.pid).children()
    with suppress(psutil.Error):
        return {each for each in children if "spawn_main" in " ".join(each.cmdline())}
    return set()


def is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True


def test_a_dead_worker_is_replaced_and_workers_do_not_outlive_their_parent(tmp_path):
    with serving_gate(tmp_path, "--workers", "2") as server:
        first = workers(server)
        try:
            victim = min(first, key=lambda each: each.pid)
            victim.suspend()  # So that it dies during a health check, which may last 60 seconds.
            threading.Event().wait(2)
            victim.kill()
            eventually(lambda: len(workers(server) - first) == 1, 30)

            first |= workers(server)
            server.process.kill()
            eventually(lambda: is_free(server.port))
        finally:
            for each in first:
                with suppress(psutil.Error):
                    each.kill()


def test_requests_that_outlast_the_drain_get_their_protocols_error(tmp_path, upstream):
    released = threading.Event()

    def hangs(handler):
        if b'"stream"' in handler.body:
            handler.start_stream()
            handler.chunk(chunk_event("One") + b"data: half an ev")
        released.wait(60)
        handler.close_connection = True

    upstream.behaviour = hangs
    anthropic = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
    calls = [(CHAT, chat(DESCRIBE, stream=True)), ("/v1/messages", anthropic)]
    options = ("--upstream", upstream.url, "--drain-seconds", "1")
    with serving_gate(tmp_path, *options) as server, ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(server.call, *call) for call in calls]
        eventually(lambda: len(upstream.received) == 2)
        server.process.terminate()
        stream, whole = (each.result() for each in waiting)
        released.set()
        server.process.wait(60)
        assert "Traceback" not in server.output.read_text()
    first, last, _ = stream.body.split(b"\n\n")
    assert first + b"\n\n" == chunk_event("One")
    assert last.startswith(b'data: {"error"')
    assert b"shutting_down" in last
    assert (whole.status, whole.headers["retry-after"]) == (503, "1")
    assert whole.json()["type"] == "error"
    assert "--drain-seconds" in whole.json()["error"]["message"]
