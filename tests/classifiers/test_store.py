import hashlib
import multiprocessing
import time

import pytest

from gate.classifiers.encoders.checkpoints import TOKENIZER, WEIGHTS, Checkpoint
from gate.classifiers.encoders.store import Recipe, Store
from gate.classifiers.errors import ModelFileError

CHECKPOINT = Checkpoint(
    "maker/tiny",
    "main",
    dict.fromkeys((WEIGHTS, TOKENIZER), hashlib.sha256(b"content").hexdigest()),
)


def slow_copy(weights, folder):
    with (folder.parent / "builds").open("a") as builds:
        builds.write("built\n")
    time.sleep(0.5)
    (folder / "graph").write_bytes(weights.read_bytes())


RECIPE = Recipe(CHECKPOINT, 1, (slow_copy,))


def prepare(store):
    return (store.prepare(RECIPE) / "graph").read_bytes()


def prepare_together(store, barrier):
    barrier.wait(60)
    assert prepare(store) == b"content"


@pytest.fixture
def store(tmp_path):
    (tmp_path / "tiny").mkdir()
    for name in (WEIGHTS, TOKENIZER):
        (tmp_path / "tiny" / name).write_bytes(b"content")
    return Store(tmp_path / "cache", tmp_path)


def test_processes_that_start_together_build_once(store):
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(2)
    processes = [context.Process(target=prepare_together, args=(store, barrier)) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert (store.cache_dir / "builds").read_text() == "built\n"


def test_a_prepared_encoder_no_longer_needs_its_source(store):
    prepare(store)
    (store.models_dir / "tiny" / WEIGHTS).unlink()
    assert prepare(store) == b"content"


@pytest.mark.parametrize("name", ["graph", "manifest.json"])
def test_an_unfinished_folder_is_built_again(store, name):
    (store.prepare(RECIPE) / name).write_bytes(b"{")
    assert prepare(store) == b"content"
    assert (store.cache_dir / "builds").read_text() == "built\n" * 2


def test_a_changed_or_missing_file_is_named(store):
    (store.models_dir / "tiny" / WEIGHTS).write_bytes(b"changed")
    with pytest.raises(ModelFileError, match=r"model\.safetensors has SHA-256"):
        prepare(store)
    (store.models_dir / "tiny" / WEIGHTS).unlink()
    with pytest.raises(ModelFileError, match=r"model\.safetensors is missing"):
        prepare(store)
