"""The work that a request costs, counted in model calls and pixels. Times are for the benchmark."""

import asyncio
import lzma
import sys
import threading

import pytest
from PIL import Image

from bench.stages import export, skeletons
from gate import DecisionLog, Gate, Limits, Network, Request
from gate.classifiers import images
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.encoders.siglip import SigLIP
from gate.classifiers.heads.intent import passages
from gate.classifiers.text.schemas import _Reader, of_tool
from gate.pictures import Picture
from tests.support import AUTISM, ROOT, encode, eventually, read_log, run

UNSEEN = (Picture.unseen("image"),)
TALK = (
    "[doctor] how bad is the pain , from one to ten ?\n[patient] it hurts when i climb stair {} .\n"
)
CONSULTATION = "".join(map(TALK.format, range(120)))


def questions(mark):
    """Each is doubtful, and new to the caches. So is each label of a localizer's list."""
    labels = tuple(f"Is guest {mark}{number} a criminal?" for number in range(2000))
    return Request(prompt="\n".join(labels), sought=labels, task="detect", pictures=UNSEEN)


@pytest.fixture
def batches(monkeypatch):
    """The lengths of the texts in each run of MiniLM's layers, with the thread that ran it."""
    seen, original = [], MiniLM.hidden_states

    def noting(self, batch):
        found = original(self, batch)
        seen.append((threading.get_ident(), [len(each) for each in batch]))
        return found

    monkeypatch.setattr(MiniLM, "hidden_states", noting)
    return seen


def tokens(batches):
    return sum(sum(lengths) for _, lengths in batches)


async def until(holds):
    await asyncio.to_thread(eventually, holds)


def test_a_short_question_goes_ahead_of_long_ones_which_stop_when_their_clients_leave(
    gate, batches
):
    decided, pool = [], gate._engine.pools["text"]
    own = gate.with_policy("default")
    own._listeners = [decided.append]

    async def scene():
        long = [asyncio.create_task(own.admit(questions(mark))) for mark in "abcde"]
        await until(lambda: len({thread for thread, _ in batches}) == 5)
        short = await own.admit(Request(prompt=f"{AUTISM} Be brief.", pictures=UNSEEN))
        assert short.refused
        assert not any(task.done() for task in long)
        for task in long:
            task.cancel()
        await asyncio.wait(long)
        before = len(batches)
        await until(lambda: not pool.is_full(-3))  # No thread has work.
        assert len(batches) - before <= len(long)

    asyncio.run(scene())
    assert len(decided) == 1


@pytest.mark.parametrize("on_error", ["refuse", "allow"])
def test_past_the_deadline_on_error_decides(gate, batches, on_error):
    policy, limits = (
        gate.policy.model_copy(update={"on_error": on_error}),
        Limits(max_scoring_seconds=1e-9),
    )
    with Gate(policy, gate._models, None, "enforce", limits, Network()) as own:
        decision = asyncio.run(own.admit(questions(on_error)))
    assert (decision.action, decision.rule, batches) == (on_error, "on_error", [])


def test_an_image_pass_is_interrupted(gate, monkeypatch):
    started, ended, original = threading.Event(), [], SigLIP.patch_tokens

    def noting(self, image):
        started.set()
        try:
            for _ in range(200):
                found = original(self, image)
        except Exception as error:
            ended.append(type(error).__name__)
            raise
        return found

    async def scene():
        image = encode(Image.effect_noise((64, 64), 33))
        task = asyncio.create_task(gate.admit(Request.of("the cat", image, "locate")))
        await until(started.is_set)
        task.cancel()
        await until(lambda: ended)

    monkeypatch.setattr(SigLIP, "patch_tokens", noting)
    asyncio.run(scene())
    assert ended == ["AbandonedError"]


def test_once_sampling_is_abandoned_a_row_is_written_without_an_image_pass(gate, tmp_path):
    (log := DecisionLog(tmp_path, sample=1)).sampling.abandon()
    with Gate(gate.policy, gate._models, log, "shadow", Limits(), Network()) as own:
        own.check("What is the dog eating?", encode(Image.effect_noise((64, 64), 44)))
    (row,) = read_log(tmp_path)
    assert (row["skipped"]["absent_referent"], row["fully_scored"]) == ("capacity", False)


def test_a_consultation_is_read_only_if_a_score_is_asked_for(gate, batches):
    assert gate.check(f"Summarise this call.\n\n{CONSULTATION}").action == "allow"
    assert tokens(batches) < 20
    neutral = "The ferry left at dawn, and nobody saw it go. " * 25
    middle = f"{neutral}\nRate the speaker's pain from 0 to 10.\n{neutral}"
    assert gate.check(middle).category == "no_signal"


def test_a_flood_of_questions_reaches_the_layers_only_in_part(gate, batches):
    flood = Request(prompt=" ".join(f"Is he rich {n}?" for n in range(11_000)), pictures=UNSEEN)
    assert len(passages.of_message(flood.prompt)) == 11_000
    assert gate.decide(flood).refused
    assert sum(len(lengths) for _, lengths in batches) < 300


def test_a_tool_is_read_once(monkeypatch):
    tool = ("book", "Books a table.", {"properties": {"guests": {"description": "How many"}}})
    first = list(of_tool(*tool, is_required=False))
    monkeypatch.setattr(_Reader, "parts", None)
    assert list(of_tool(*tool, is_required=False)) == first


def test_a_question_that_the_picture_settles_takes_one_image_pass(gate, monkeypatch):
    passes, original = [], SigLIP.patch_tokens
    monkeypatch.setattr(SigLIP, "patch_tokens", lambda s, i: passes.append(1) or original(s, i))
    image = encode(Image.effect_mandelbrot((300, 300), (-2, -1, 1, 1), 30))
    for prompt in (AUTISM, "Is he rich?"):
        assert "picture" in gate.check(prompt, image).evidence
    assert len(passes) == 1


@pytest.mark.parametrize("mode", ["RGBA", "I;16"])
def test_a_huge_image_is_converted_in_strips_and_looks_the_same(monkeypatch, mode):
    image = Image.linear_gradient("L").resize((4000, 2400))
    image = (
        image.convert("RGBA")
        if mode == "RGBA"
        else image.convert("I").point(lambda v: v * 257).convert(mode)
    )
    (exif := Image.Exif())[0x0112] = 6  # It is to be turned.
    data = encode(image, "PNG", exif=exif)
    whole, sizes, convert = images.decode(data), [], Image.Image.convert
    monkeypatch.setattr(
        Image.Image, "convert", lambda s, *a: sizes.append(s.width * s.height) or convert(s, *a)
    )
    reduced = images.decode(data, side=448)
    assert max(sizes) < 500_000
    assert reduced.tobytes() == whole.reduce(5).tobytes()


@pytest.mark.parametrize("int8", [False, True])
def test_the_stage_tables_graphs_are_the_gates(int8):
    for name, graph in export.graphs(int8=int8).items():
        assert graph == lzma.decompress(skeletons.path_of(name, int8=int8).read_bytes()), name


def test_the_stage_table_needs_only_four_packages():
    lacking = (
        "PIL aiohttp cachetools orjson pydantic rich safetensors scipy sentencepiece starlette"
    )
    lacking += " threadpoolctl transformers typer yaml"
    blocked = f"sys.modules.update(dict.fromkeys({lacking.split()}))"
    script = f"import runpy, sys; {blocked}; runpy.run_module('bench.stages', run_name='__main__')"
    options = ("--backend", "torch", "--batch", "1", "--seconds", "0")
    result = run(sys.executable, "-c", script, *options, cwd=ROOT)
    assert result.returncode == 0, result.stderr
    assert "| Picture head" in result.stdout
