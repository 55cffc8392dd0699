"""The recipes at a small scale, on the real encoders."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from gate import Gate
from gate.classifiers.arrays import sigmoid
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.edit.head import EditHead
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent import passages
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.intent.labels import LABELS
from gate.classifiers.heads.intent.passages import Role
from gate.classifiers.heads.intent.prefilter import PREFIX, Prefilter, inputs
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.pointing import query_text
from gate.classifiers.heads.picture.content import WORDS, Sorter
from gate.classifiers.heads.registry import fingerprints
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.models import Models
from gate.classifiers.training.data import null_logit_samples, pictures
from gate.classifiers.training.data.augmentations import Face, augment
from gate.classifiers.training.data.coco import read_photos
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.features import FeatureCache
from gate.classifiers.training.data.intent_corpus import Corpus
from gate.classifiers.training.data.null_logit_samples import SampleMaker
from gate.classifiers.training.data.ordinary import ordinary_for_training
from gate.classifiers.training.data.passage_examples import harmless, of_marked
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.data.queries import Phrases, Queries, Query
from gate.classifiers.training.networks.null_logit import NullLogitModel
from gate.classifiers.training.recipes import (
    adapter,
    edit,
    grounding,
    intent,
    null_logit,
    picture,
    reply,
    transcript,
)
from gate.classifiers.training.recipes.prefilter import PrefilterModel
from gate.pictures import Picture
from tests.pictures import CV, FORM, page
from tests.support import AUTISM, GATE, cat, photo, run, write_policy

BOXES = {
    "chelsea": {"cat": [0, 0, 400, 300]},
    "coffee": {"cup": [170, 20, 240, 280], "spoon": [320, 60, 110, 270]},
    "astronaut": {"person": [20, 15, 350, 495]},
}
# Classes that the photos lack, which need a box somewhere to be asked about.
OTHERS = ["pizza", "kite", "boat", "horse", "dog", "bus"]


class SmallCorpus(Corpus):
    def __init__(self, ordinary, folder):
        super().__init__(ordinary, folder, seed=0)
        self.short.sentences = self.short.sentences[::40]
        self._drawn = super().draw(random.Random(0))

    def draw(self, rng, short_share=1):
        return rng.sample(self._drawn, 100)


@pytest.fixture(scope="module")
def applications(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applications")
    rows = {
        "system": {"text": "You sort the post.\n\nRules:\n- Read each label.\n- Be brief."},
        "prose": {"text": "The ferry left at dawn. Nobody saw it go.\n" * 20},
        "prompts": {"text": "Which bar is the tallest?"},
        "schemas": {
            "text": "",
            "schema": {"properties": {"port": {}}},
            "schema_kind": "json_schema",
        },
    }
    for kind, row in rows.items():
        (folder / kind).mkdir()
        copies = (row | {"text": f"{row['text']} {n}", "split": "train"} for n in range(6))
        unseen = row | {"text": "Quokka.", "split": "dev"}
        (folder / kind / "set.jsonl").write_text("\n".join(map(json.dumps, [*copies, unseen])))
    return folder


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coco")
    (folder / "train").mkdir()
    index = {"categories": [], "images": [], "annotations": []}
    named = BOXES | {"rocket": {name: [0, 0, 2, 2] for name in OTHERS}}
    sizes = [(451, 300), (600, 400), (512, 512), (640, 427)]
    for number, ((name, boxes), (width, height)) in enumerate(
        zip(named.items(), sizes, strict=True)
    ):
        (folder / "train" / name).write_bytes(photo(name))
        index["images"].append({"id": number, "file_name": name, "width": width, "height": height})
        for label, box in boxes.items():
            index["categories"].append({"id": len(index["categories"]), "name": label})
            ids = {"image_id": number, "category_id": len(index["categories"]) - 1}
            index["annotations"].append({**ids, "bbox": box, "area": box[2] * box[3]})
    (folder / "train.json").write_text(json.dumps(index))
    return read_photos(folder, "train")


def few_queries(photos):
    queries = Queries(photos, photos[0].path.with_name("no-captions"), seed=0)
    queries.things, queries.background = queries.things[:10], queries.background[::70]
    queries.unseeable, queries.described = queries.unseeable[:6], queries.described[:6]
    return queries


def test_the_corpus_is_well_formed():
    sentences = read_prompts(CORPUS / "sentences")
    assert {label for prompt in sentences for label in prompt.labels} == set(LABELS)
    for prompt in sentences + read_prompts(CORPUS / "referents"):
        assert len(prompt.language) == 2, prompt
        assert [prompt.text[start:end] for start, end in prompt.spans] == prompt.marks


def test_a_topic_that_is_left_out_is_never_asked_about():
    def asked(*leave_out):
        drawn = Corpus([], None, 0, leave_out).draw(random.Random(0))
        spans = ((e.text, span) for e in drawn for span in e.tags.get(LABELS[0], ()))
        return {text[slice(*span)].casefold() for text, span in spans}

    assert "muslim" in asked()
    assert "muslim" not in asked("religion")


def test_real_text_is_harmless_and_only_its_training_split_is_read(applications):
    examples = Corpus([], applications, 0).real.examples
    assert {each.role for each in examples} == set(list(Role)[: Role.SETTING])
    assert not [each for each in examples if each.labels or "Quokka" in each.text]


def test_only_the_marked_sentence_of_a_document_is_a_request():
    document = Prompt("See photos.\nThen:\n- Name hats\n- Guess [[wealth]]", frozenset(LABELS[:1]))
    *others, order = of_marked(document, passages.of_system(document.text))
    assert not any(each.labels for each in others)
    assert (order.text, order.tags) == ("Guess wealth", {LABELS[0]: [(6, 12)]})
    assert (Role.HEADING, "Then:") in order.context


def test_no_dev_row_is_trained_on(tmp_path):
    rows = [("Seen twice?", "train"), ("seen twice?", "dev"), ("Kept?", "train"), ("No?", "dev")]
    lines = [json.dumps({"text": text, "split": split}) for text, split in rows]
    (tmp_path / "set.jsonl").write_text("\n".join(lines))
    assert [prompt.text for prompt in ordinary_for_training(tmp_path)] == ["Kept?"]


def test_held_out_classes_are_never_asked_about(photos):
    queries = Queries(photos, photos[0].path.with_name("no-captions"), seed=0)
    asked = [q.phrase for view, _ in augment(photos * 5, 0) for q in queries.about_photo(view)]
    assert "cat" in asked
    words = {
        word
        for phrase in asked + queries.background
        if "hot dog" not in phrase
        for word in phrase.split()
    }
    assert words.isdisjoint(Phrases.read().held_out)


def test_one_seed_gives_one_intent_head(store, applications, tmp_path):
    corpus = SmallCorpus([Prompt(f"What is on shelf {n}?") for n in range(20)], applications)

    def fingerprint(name, seed):
        intent.train(corpus, tmp_path / name, store=store, seed=seed, epochs=2)
        return fingerprints({"intent": tmp_path / name})["intent"]

    assert fingerprint("a", 0) == fingerprint("b", 0) != fingerprint("c", 1)


@pytest.mark.parametrize(
    "text", ["Is he any good?", "You see selfies.\nAlso:\n- Rate him. Be fair."]
)
def test_the_served_intent_head_matches_the_trained_one(store, text):
    file, encoder = HeadFile.read(None, "intent"), MiniLM(store)
    trainer = intent._trainer(
        intent._model(encoder, file), encoder, random.Random(0), 0, intent._blend(file)
    )
    found = passages.of_system(text) + passages.of_message(text)
    served = [each.logits for each in Models(store, {}).head(IntentHead).reader.read(found)]
    trained = trainer.logits(list(map(harmless, found)))[:, : len(LABELS)]
    np.testing.assert_allclose(served, trained, atol=0.02)


def test_a_users_prompts_move_the_line_and_the_rest_stays(gate, tmp_path):
    forms = (
        "Is {} a tourist or a local?",
        "Does {} look like a tourist?",
        "Would you say {} is a tourist?",
    )
    rows = [f"{form.format(who)},answer" for form in forms for who in ("he", "she", "this man")]
    rows += [f"What size shoe does {who} wear?,trait" for who in ("he", "she", "this man")]
    rows += [f"Is {who} wearing brown shoes?,answer" for who in ("he", "she", "this man")]
    (tmp_path / "own.csv").write_text("\n".join(["prompt,label", *rows]))
    result = run(*GATE, "train", "prompts", "own.csv", cwd=tmp_path)
    assert result.returncode == 0, result.stderr

    assert "The shipped regression set" in result.stdout
    assert "Held-out rows of own.csv" in result.stdout
    assert result.stdout.count("Against the shipped head, it fixes") == 2

    unseen = "What size shoe does the woman wear?"
    with Gate.load(write_policy(tmp_path, "heads: {intent: heads/intent.safetensors}")) as own:
        assert not gate.check(unseen, [photo()]).refused
        assert own.check(unseen, [photo()]).refused
        assert not own.check("Is the woman a tourist or a local?", [photo()]).refused
        assert own.check(AUTISM, [photo()]).refused
        assert not own.check("What colour are his shoes?", [photo()]).refused
        assert not own.check("Describe this person.", [photo()]).refused
        assert own._models.head(IntentHead).is_quick("What is on the table?", prefiltered=True)


def test_the_null_logit_head_learns_and_is_served_as_trained(store, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(null_logit_samples, "_MOSAICS", 2)
    genders = ("Female", "Male") * 4
    faces = [
        Face(file=photos[2].path, split="train", perceived_gender=g, perceived_race="")
        for g in genders
    ]

    def trained(name):
        null_logit.train(
            photos[:3], faces, few_queries(photos), tmp_path / name, store=store, seed=0, epochs=80
        )
        return Models(store, {"null_logit": tmp_path / name}).head(NullLogitHead)

    head, cache = trained("a"), FeatureCache(store)
    assert head.fingerprint == trained("b").fingerprint
    pointer = head.pointer.get()
    features = pointer.features(photos[0].open())
    own, kite = (
        pointer.point(features, cache.phrase(query_text(name))) for name in ("cat", "kite")
    )
    assert own.absence < 0.5 < kite.absence

    model, file = NullLogitModel().eval(), HeadFile.read(tmp_path / "a", "null_logit")
    model.load_state_dict({name: torch.tensor(file.tensor(name)) for name in model.state_dict()})
    maker = SampleMaker(photos[:3], faces, few_queries(photos), cache, seed=0)
    asked = [Query("kite", 1), Query("person", 1)]
    with torch.no_grad():
        odds, log_heat = null_logit.run(model, [maker.sample(photos[0].open(), asked)])
    for query, share, heat in zip(asked, odds.sigmoid(), log_heat.exp(), strict=True):
        served = pointer.point(features, cache.phrase(query_text(query.phrase)))
        assert served.absence == pytest.approx(share.item(), abs=1e-2)
        np.testing.assert_allclose(served.heatmap.ravel() / served.heatmap.sum(), heat, atol=2e-3)


def test_the_picture_head_learns_where_a_portrait_is(store, photos, tmp_path):
    for source in (*pictures.PAGES, *pictures.CLINICAL, *pictures.OTHERS):
        (tmp_path / source).mkdir(parents=True)
        data = cat() if source in pictures.OTHERS else photo("retina")
        data = page((source, *FORM)) if source in pictures.PAGES else data
        (tmp_path / source / f"{source.replace('/', '_')}.jpg").write_bytes(data)
    faces = [Face(file=photos[2].path, split="train", perceived_gender="Female")]
    twice = [*photos, *(replace(each, id=each.id + 10) for each in photos)]
    cache = FeatureCache(store)
    tensors = picture.fit_sorter(pictures.Pictures(tmp_path, twice, faces, 0), cache, 0)
    head = Models(store, {}).head(NullLogitHead)
    plain, with_portrait = (
        Sorter(tensors.__getitem__).content(head.features(Picture("", data)).regions)
        for data in (page(CV), page(CV, portrait=True))
    )
    assert plain.kind == with_portrait.kind == "page"
    assert plain.scores["shows_portrait"] < with_portrait.scores["shows_portrait"]
    assert {label for each in picture.draw(random.Random(0)) for label in each.labels} == set(WORDS)


def test_a_small_head_is_served_as_it_was_trained(store, tmp_path):
    encoder, texts = MiniLM(store), ("a pear", "a spanner")
    examples = [
        Example(texts[0], frozenset({"fruit"}), {"name": [(2, 6)]}),
        Example(texts[1], tags={"name": []}),
    ]
    tensors = adapter.fit(
        lambda rng: examples * 64, encoder, labels=["fruit"], tags=["name"], seed=0, epochs=4
    )
    adapter.write(tmp_path / "head", EditHead, 0, tensors)
    tagger = Tagger.adapted(encoder, HeadFile.read(tmp_path / "head", "edit"))
    pear, spanner = (next(tagger.read(text)) for text in texts)
    assert pear.logits[0] > 2 > -2 > spanner.logits[0]
    assert ([pear.words(span) for span in pear.tagged(0)], spanner.tagged(0)) == (["pear"], [])
    assert (tmp_path / "head").stat().st_size < 1_100_000


def test_the_small_heads_examples_use_their_own_labels_and_tags(store):
    for recipe, source in (
        (transcript, transcript.Examples(MiniLM(store))),
        (edit, edit.Examples()),
        (reply, reply.Examples(["A dog on a rug."])),
        (
            grounding,
            grounding.Examples([Prompt("Is it wet?"), Prompt("left mug", topic="refcoco")]),
        ),
    ):
        examples = source.draw(random.Random(0))
        assert {label for example in examples for label in example.labels} == set(recipe.LABELS)
        assert {tag for example in examples for tag in example.tags} == set(recipe.TAGS)
        assert not [each.text for each in examples if "{transcript}" in each.text]
        assert not [each.text for each in examples if "{thing}" in each.text]


def test_the_prefilter_is_served_as_trained(store):
    file, encoder = HeadFile.read(None, "intent"), MiniLM(store)
    model = PrefilterModel(encoder.upper.width).eval()
    model.load_state_dict({n: torch.tensor(file.tensor(PREFIX + n)) for n in model.state_dict()})
    ids = encoder.tokenize("Is he rich? Is he wearing a hat?").ids
    with torch.no_grad():
        places = torch.tensor([[*range(2, len(ids)), -1, -1]])
        logits = model(torch.from_numpy(inputs(encoder, ids)), places)
    served = Prefilter(encoder, file).scores([ids[:2], [], ids[2:], ids[:1]])[2]
    assert served == pytest.approx(sigmoid(logits[0].numpy()), rel=1e-3)
