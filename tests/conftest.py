import pytest
from hypothesis import settings

from gate import Gate
from gate.classifiers.encoders.store import Store
from tests.calibration.logs import Command
from tests.support import ENDPOINTS, Upstream, serving_gate, write_policy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def store():
    return Store()


@pytest.fixture(scope="session")
def gate():
    with Gate.load() as loaded:
        yield loaded


@pytest.fixture(scope="session")
def shared_upstream():
    with Upstream() as server:
        yield server


@pytest.fixture
def upstream(shared_upstream):
    shared_upstream.reset()
    return shared_upstream


@pytest.fixture(scope="session")
def sidecar(shared_upstream, tmp_path_factory):
    arguments = ("--upstream", f"{shared_upstream.url}/prefix", "--max-body-bytes", "2000000")
    folder = tmp_path_factory.mktemp("sidecar")
    arguments += ("--policy", write_policy(folder, ENDPOINTS))
    with serving_gate(folder, *arguments, "--allow-origin", "https://app.invalid") as server:
        yield server


@pytest.fixture
def calibrate(tmp_path, monkeypatch, capsys):
    return Command("calibrate", tmp_path, monkeypatch, capsys)


@pytest.fixture
def audit(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GATE_REPLIES_DIR", str(tmp_path / "replies"))
    return Command("audit", tmp_path, monkeypatch, capsys)
