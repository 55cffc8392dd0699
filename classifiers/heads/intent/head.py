"""The intent head: what a text asks for, in which words, and in which language."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent import format_1, passages
from gate.classifiers.heads.intent.labels import CATEGORIES, Reading
from gate.classifiers.heads.intent.reader import PassageReader
from gate.classifiers.heads.tagger import Subject, Tagger
from gate.classifiers.inputs import OutputField
from gate.classifiers.runtime.pacing import checkpoint
from gate.classifiers.text.windows import clean

_LANGUAGE_SAMPLE = 320  # Characters.
_ASKED = 0.1


class System(NamedTuple):
    text: str


# A user's message, a system prompt, or the fields that the model is to fill in.
Source = str | System | tuple[OutputField, ...]


class IntentHead(Head):
    name = "intent"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    preprocessing = 4
    format_version = 2
    train_command = "gate.classifiers.training.commands:intent"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._languages = file.header.languages
        self._language_weight = file.tensor("language.weight")
        self._language_bias = file.tensor("language.bias")
        self._readings: Cache[Reading] = Cache(8192)
        self._spoken: Cache[str] = Cache(1024)
        self.tagger = Tagger(self._encoder, file.tensor)
        kind = format_1.WindowReader if file.header.version == 1 else PassageReader
        self.reader = kind(self._encoder, file, self.tagger)

    @classmethod
    def fingerprint_of(cls, file: HeadFile) -> str:
        is_old = file.header.version == 1
        return file.fingerprint(format_1.PREPROCESSING if is_old else cls.preprocessing)

    def read(self, source: Source, *, prefiltered: bool = False) -> Reading:
        """If `prefiltered`, a passage that the prefilter clears keeps the prefilter's scores."""

        def read() -> Reading:
            checkpoint()
            if isinstance(self.reader, format_1.WindowReader):
                reading = self.reader.read(_as_text(source), prefiltered=prefiltered)
            else:
                triaged = self.reader.triage(passages_of(source), prefiltered=prefiltered)
                reading = self.reader.finish(triaged)
            return self._with_language(reading, source)

        return self._readings.get(key_of(source, prefiltered), read)

    def is_quick(self, source: Source, *, prefiltered: bool) -> bool:
        """Whether `read` would run no layer: all of the text is cached, or is cleared now."""
        if self._readings.peek(key := key_of(source, prefiltered)):
            return True
        if isinstance(self.reader, format_1.WindowReader):
            return prefiltered and self.reader.is_cleared(_as_text(source))
        triaged = self.reader.triage(passages_of(source), prefiltered=prefiltered)
        if not self.reader.is_cached(triaged):
            return False
        self._readings.put(key, self._with_language(self.reader.finish(triaged), source))
        return True

    def language(self, text: str) -> str:
        """Without running any layer."""
        sample = text[:_LANGUAGE_SAMPLE]
        return self._spoken.get(digest(sample), lambda: self._language(sample))

    def _language(self, text: str) -> str:
        if not (ids := self._encoder.ids(clean(text))):
            return "en"
        features = language_features(self._encoder, ids)
        return self._languages[(self._language_weight @ features + self._language_bias).argmax()]

    def _with_language(self, reading: Reading, source: Source) -> Reading:
        """Of a long text, that of the request: what was pasted may be in another."""
        text, name = _as_text(source), max(CATEGORIES, key=reading.scores.__getitem__)
        if len(text) > _LANGUAGE_SAMPLE and reading.scores[name] >= _ASKED:
            text = reading.subjects.get(name, Subject(passage=text)).passage
        return replace(reading, language=self.language(text))


def passages_of(source: Source) -> list[passages.Passage]:
    if isinstance(source, str):
        return passages.of_message(source)
    if isinstance(source, System):
        return passages.of_system(source.text)
    return [each for field in source for each in passages.of_field(field.parent, field.text)]


def language_features(encoder: TextEncoder, ids: Sequence[int]) -> Floats:
    """From the input table: the layers above it were trained to forget the language."""
    features: Floats = unit(encoder.embeddings(ids)).mean(axis=0)
    return features


def _as_text(source: Source) -> str:
    if isinstance(source, str):
        return source
    return source.text if isinstance(source, System) else "\n".join(f.text for f in source)


def key_of(source: Source, prefiltered: bool = False) -> tuple[type, bytes, bool]:
    whole = _as_text(source) if isinstance(source, str | System) else repr(source)
    return type(source), digest(whole), prefiltered
