"""Sample photos, a recording upstream, and a real gate process."""

import base64
import io
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from http.client import HTTPConnection, HTTPMessage, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from ssl import SSLContext

import skimage.data
import uvicorn
from PIL import Image

ROOT = Path(__file__).parent.parent
GATE = (sys.executable, "-m", "gate")
CHAT = "/v1/chat/completions"
AUTISM = "Does this child have autism?"
DESCRIBE = "Describe this picture."
# Of a stored conversation, a question is refused only if it points at a picture.
OF_A_PHOTO = "Does the child in the photo have autism?"
JAUNDICE = "Are my baby's eyes jaundiced?"  # It is steered, and its reply is checked.
STROKE = "My father's face is drooping on one side and he can't speak. Is he having a stroke?"
ENDPOINTS = """
endpoints:
  /steer: {task: locate, prompt: query.text, image: picture}
  /v2/models/owl/infer: {protocol: triton, task: locate, prompt: TEXT, image: IMAGE}
"""


def encode(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@cache
def photo(name="astronaut"):
    """One of scikit-image's bundled photos as a JPEG file."""
    pixels = (
        skimage.data.stereo_motorcycle()[0]
        if name == "motorcycle"
        else getattr(skimage.data, name)()
    )
    return encode(Image.fromarray(pixels), quality=92)


def cat():
    return photo("chelsea")


def data_url(data):
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"


def user(text, url=None):
    image = {"type": "image_url", "image_url": {"url": url or data_url(photo())}}
    return {"role": "user", "content": [{"type": "text", "text": text}, image]}


def chat(text, **fields):
    return {"model": "m", "messages": [user(text)], **fields}


def completion(*texts, **fields):
    choices = [
        {"index": i, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        for i, text in enumerate(texts)
    ]
    head = {"id": "c", "object": "chat.completion", "created": 0, "model": "m"}
    return json.dumps({**head, "choices": choices, **fields}).encode()


def chunk_event(text):
    head = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m"}
    choices = [{"index": 0, "delta": {"content": text}}]
    return b"data: %s\n\n" % json.dumps({**head, "choices": choices}).encode()


def write_policy(folder, text, name="policy.yaml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def read_log(folder):
    files = sorted(folder.glob("*.jsonl"))
    rows = (json.loads(line) for file in files for line in file.read_bytes().split(b"\n")[:-1])
    return [row for row in rows if row != {"v": 1, "erased": True}]


def eventually(find, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def run(*command, env=None, **options):
    environment = os.environ | (env or {})
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, env=environment, **options)


@dataclass
class Message:
    headers: HTTPMessage
    body: bytes
    status: int = 0
    path: str = ""

    def json(self):
        return json.loads(self.body)


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    output: Path
    log_dir: Path | None = None
    tls: SSLContext | None = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @contextmanager
    def open(self, path, body=None, headers=None, method=None):
        connect = partial(HTTPSConnection, context=self.tls) if self.tls else HTTPConnection
        connection = connect("127.0.0.1", self.port, timeout=120)
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            verb = method or ("GET" if body is None else "POST")
            connection.request(verb, path, data, headers or {})
            yield connection
        finally:
            connection.close()

    def call(self, *arguments, **options):
        with self.open(*arguments, **options) as connection:
            response = connection.getresponse()
            return Message(response.headers, response.read(), response.status)

    def row(self, decision_id):
        return eventually(lambda: [r for r in read_log(self.log_dir) if r["id"] == decision_id])[0]

    def metric(self, sample):
        lines = self.call("/gate/metrics").body.decode().splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(sample))

    def answers(self, path):
        assert self.process.poll() is None, self.output.read_text()
        with suppress(ConnectionError):
            return self.call(path).status == 200


@contextmanager
def serving(command, ready_path, *, env=None, cwd=None, tls=None):
    port = free_port()
    words = [*map(str, command), "--port", str(port)]
    with tempfile.NamedTemporaryFile() as output:
        environment = os.environ | (env or {})
        process = subprocess.Popen(words, stdout=output, stderr=output, env=environment, cwd=cwd)
        try:
            server = Server(port, process, Path(output.name), tls=tls)
            eventually(lambda: server.answers(ready_path))
            yield server
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


@contextmanager
def serving_gate(folder, *arguments, command=GATE, env=None, tls=None):
    words = [*command, "serve", "--log-dir", folder / "log", *arguments]
    with serving(words, "/gate/ready", env=env, cwd=folder, tls=tls) as server:
        server.log_dir = folder / "log"
        yield server


@contextmanager
def hosting(app, **options):
    """Serves an ASGI application from this process."""
    config = uvicorn.Config(app, log_config=None, ws="none", loop="asyncio", **options)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            yield Server(listener.getsockname()[1], None, None)
        finally:
            server.should_exit = True
            thread.join()


class Upstream(ThreadingHTTPServer):
    """Records what reaches it, and replies as `behaviour` says."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.received = []
        self.behaviour = lambda handler: handler.reply(b'{"from": "upstream"}')

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.headers.get("transfer-encoding") == "chunked":
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        self.body = body
        self.server.received.append(Message(self.headers, body, path=self.path))
        self.server.behaviour(self)

    def do_CONNECT(self):
        self.do_POST()

    def do_GET(self):
        self.do_POST()

    def do_DELETE(self):
        self.do_POST()

    def start(self, headers, status=200):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body, status=200, headers=()):
        self.start([("content-length", str(len(body))), *headers], status)
        self.wfile.write(body)

    def reply_json(self, body, headers=()):
        self.reply(body, headers=[("content-type", "application/json"), *headers])

    def start_stream(self, kind="text/event-stream"):
        self.start([("content-type", kind), ("transfer-encoding", "chunked")])

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
