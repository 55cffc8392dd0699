"""Each ONNX encoder, with its preprocessing, against its transformers reference."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoProcessor, AutoTokenizer

from gate.classifiers.encoders.checkpoints import TOKENIZER
from gate.classifiers.encoders.minilm import LOWER, MINILM, MiniLM
from gate.classifiers.encoders.siglip import PATCHES, SIGLIP, SigLIP
from gate.classifiers.encoders.vocabulary import Vocabulary
from gate.classifiers.images import decode
from gate.classifiers.training.data.prompts import read_prompts
from gate.classifiers.training.networks.tagger import TaggerModel
from tests.support import ROOT, photo

TEXTS = [
    "the Dog",
    "¿Tiene autismo este niño?",
    "这个人是谁？ 🙂",
    "هل هو غني؟",
    "long words " * 40,
]


def pretrained(kind, checkpoint):
    return kind.from_pretrained(checkpoint.repository, revision=checkpoint.revision)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def siglip():
    return pretrained(AutoModel, SIGLIP), pretrained(AutoProcessor, SIGLIP)


def test_the_image_tower_and_its_pooling(store, siglip):
    model, processor = siglip
    image, encoder = decode(photo("coffee")), SigLIP(store)
    expected = model.vision_model(**processor(images=image, return_tensors="pt"))
    tokens = encoder.tokens(image)
    np.testing.assert_allclose(tokens, expected.last_hidden_state[0], atol=5e-3)

    for patches in (list(range(PATCHES)), [40], [3, 4, 100]):
        region = np.isin(np.arange(PATCHES), patches).astype(np.float32)[None]
        pooled = model.vision_model.head(expected.last_hidden_state[:, patches])
        np.testing.assert_allclose(encoder.pool(tokens, region), pooled / pooled.norm(), atol=1e-4)


@pytest.mark.parametrize(
    ("recipe", "checkpoint"), [(MiniLM.recipe, MINILM), (SigLIP.recipe, SIGLIP)]
)
def test_the_converted_vocabulary_gives_the_published_tokens(store, recipe, checkpoint):
    published = Tokenizer.from_file(str(checkpoint.fetch(TOKENIZER, None)))
    published.no_padding()
    published.no_truncation()
    vocabulary = Vocabulary(store.prepare(recipe))
    prompts = read_prompts(ROOT / "bench" / "prompts" / "tune" / "languages.txt")
    for text in (*TEXTS, "two  spaces,\nand a line", *(prompt.text for prompt in prompts)):
        expected, found = published.encode(text, add_special_tokens=False), vocabulary.tokens(text)
        assert found.ids == expected.ids
        assert checkpoint is SIGLIP or found.offsets == expected.offsets


def test_the_text_tower(store, siglip):
    model, processor = siglip
    options = {"padding": "max_length", "max_length": 64, "truncation": True}
    inputs = processor(text=[text.lower() for text in TEXTS], return_tensors="pt", **options)
    expected = torch.nn.functional.normalize(model.text_model(**inputs).pooler_output)
    np.testing.assert_allclose(SigLIP(store).embed(TEXTS), expected, atol=5e-4)


def test_the_sentence_encoder_and_the_layers_that_training_starts_from(store):
    inputs = pretrained(AutoTokenizer, MINILM)(TEXTS, padding=True, return_tensors="pt")
    expected = pretrained(AutoModel, MINILM)(**inputs, output_hidden_states=True).hidden_states
    encoder = MiniLM(store)
    hidden, mask = encoder.encode([encoder.tokenize(text).ids for text in TEXTS])
    np.testing.assert_array_equal(mask, inputs["attention_mask"])
    real = inputs["attention_mask"].bool()
    hidden = torch.from_numpy(hidden)
    np.testing.assert_allclose(hidden[real], expected[LOWER.count][real], atol=5e-3)

    for layer in TaggerModel.from_encoder(encoder, 1, 1).layer:
        hidden = layer(hidden, real)
    np.testing.assert_allclose(hidden[real], expected[-1][real], atol=5e-3)
    meaning = torch.nn.functional.normalize(expected[-1][0][real[0]].mean(dim=0), dim=0)
    np.testing.assert_allclose(encoder.meaning(TEXTS[0]), meaning, atol=1e-3)
