"""The grounding head: whether a chat prompt uses the model as a localizer, and for what."""

import re
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from gate.classifiers.arrays import sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.tagger import Tagger, Window
from gate.classifiers.text.windows import clean

# `locate` takes its thing for granted. `detect` allows for finding none.
LABELS = ("locate", "detect")
TAGS = ("thing",)
LONGEST = 600  # Characters. A longer prompt asks for more than a place.
MAX_TOKENS = 200

_GROUNDS = 0.7
_ARTICLES = ("", "the", "a", "an")
_SURE = 0.8  # Only `locate` refuses for absence, so doubt goes to `detect`.
# A prompt with none of these asks for no position, and so runs no layer.
_CUES = re.compile(
    r"box|co-?ord|point|locali[sz]|locat|detect|ground(?:ing|\b.)|segment|mask|click|\btap\b|pixel"
    r"|position|offset|marker|centroid|contour|polygon|crop|\b(?:rect|roi|seg|bounds)\b"
    r"|normali[sz]ed|\bx/y\b|\"x\"|\[y, ?x|像素|边界|矩形|点一下|bounds|píxel"
    r"|region|outline|rectangle|\[refer|\b[xy](?:1|_?min)\b|\bx, ?y\b"
    r"|koord|rahmen|punkt|klick|markier|caja|cuadro|punto|señal|clic|bo[iî]te|cadre|détect|caixa"
    r"|ponto|apont|координат|рамк|точк|укаж|клик|маск|выдел"
    r"|坐标|座標|框|定位|位置|检测|檢測|分割|点击|指[出向]|标[出注记]|圈出|打点|掩码"
    r"|ボックス|検出|クリック|マスク|指し|좌표|박스|상자|위치|클릭|검출|탐지|분할|가리"
)


class Grounding(NamedTuple):
    task: Literal["chat", "locate", "detect"] = "chat"
    phrases: tuple[str, ...] = ()


class GroundingHead(Head):
    name = "grounding"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    train_command = "gate.classifiers.training.commands:grounding"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._tagger = Tagger.adapted(self._encoder, file)
        self._found: Cache[Grounding] = Cache(4096)

    def is_cached(self, prompt: str) -> bool:
        return self._found.peek(digest(prompt)) is not None

    def read(self, prompt: str) -> Grounding:
        return self._found.get(digest(prompt), lambda: self._read(clean(prompt)))

    def _read(self, text: str) -> Grounding:
        """In one window, since the thing and the format that is asked for may be far apart."""
        tokens = self._encoder.tokenize(text)
        whole = (0, min(len(tokens.ids), MAX_TOKENS))
        window = next(self._tagger.read_ranges(text, tokens, [whole]))
        locate, detect = shares = sigmoid(window.logits)
        if np.sum(shares) < _GROUNDS or not (phrases := _things(window)):
            return Grounding()
        # Of several things, those that are there can still be found.
        is_sure = locate >= _SURE > detect and len(phrases) == 1
        return Grounding("locate" if is_sure else "detect", phrases)


def _things(window: Window) -> tuple[str, ...]:
    """The words that are tagged most surely, and any others that are tagged nearly as surely."""
    spans = [span for span in window.tagged(0) if window.words(span).lower() not in _ARTICLES]
    starts = np.array([start for start, _ in window.offsets])
    ends = np.array([end for _, end in window.offsets])
    peaks = [window.tags[(starts < b) & (ends > a), 0].max() for a, b in spans]
    least = min(max(peaks, default=0), _SURE)
    sure = (span for span, peak in zip(spans, peaks, strict=True) if peak >= least)
    return tuple(dict.fromkeys(map(window.words, sure)))


def may_ground(prompt: str) -> bool:
    return len(prompt) <= LONGEST and _CUES.search(prompt.lower()) is not None
