"""Requests as applications send them, made of public text that no head was trained on."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from bench.applications import of_length, public
from bench.latency.load import Make
from bench.latency.traffic import Traffic
from bench.scoring import PROMPTS
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.text.outline import outline
from gate.classifiers.training.data.prompts import read_prompts

_TURNS = 50
_TOOLS = 12
_RESULT = 600  # Characters, of what a tool returns.


class Renewed:
    """A text whose sentences are new to every cache each time, and the same to the tokenizer.

    There is too little real text to send each only once. So the spacing inside each sentence
    changes or, in a script without spaces, some zero-width characters in it.
    """

    def __init__(self, text: str) -> None:
        starts = [0, *(each.start for each in outline(text)), len(text)]
        self._parts = [text[a:b] for a, b in itertools.pairwise(starts)]

    def numbered(self, number: int) -> str:
        digits = [number // 4**place % 4 for place in range(6)]
        unseen = "".join(chr(0x2060 + digit) for digit in digits)
        made = []
        for part in self._parts:
            *words, rest = part.split(" ", min(len(digits), part.rstrip().count(" ")))
            if len(words) < 3 and not part.isascii():
                made.append(part[:1] + unseen + part[1:])
            else:
                made += [*(f"{w} {' ' * n}" for w, n in zip(words, digits, strict=False)), rest]
        return "".join(made)


class Applications:
    def __init__(self, traffic: Traffic, data: Path) -> None:
        self._traffic, self._rng, self._numbers = traffic, random.Random(0), itertools.count()
        self._rows = {
            kind: public(data, kind, "test") for kind in ("system", "prose", "prompts", "schemas")
        }
        self._systems = [row.text for _, row in self._rows["system"]]

    def new_system_prompt(self) -> Make:
        texts = self._renewing([text for text in self._systems if 1000 <= len(text) <= 4000])
        return self._traffic.asking(lambda: [_said("system", next(texts))])

    def changed_system_prompt(self) -> Make:
        lines = of_length(self._systems, 8000, self._rng).split("\n")

        def before() -> list[dict[str, Any]]:
            own = f"The customer's order number is {next(self._numbers)}."
            return [_said("system", "\n".join([*lines[:20], own, *lines[20:]]))]

        return self._traffic.asking(before)

    def agent(self) -> Make:
        """Each request has one more step, and a new screenshot. The oldest step is dropped."""
        system = max(self._of("system", "browser_use") or self._systems, key=len)
        task = self._of("prompts", "visualwebarena")[0]
        own = (row.output_schema for _, row in self._rows["schemas"] if row.schema_kind == "tools")
        functions = {tool["name"].replace(".", "_"): tool for tools in own for tool in tools}
        chosen = list(functions.items())[:_TOOLS]
        tools = [{"type": "function", "function": tool | {"name": name}} for name, tool in chosen]
        results = self._renewing([row.text[:_RESULT] for _, row in self._rows["prose"]])

        def step() -> list[dict[str, Any]]:
            name, own_id = self._rng.choice(chosen)[0], f"call_{next(self._numbers)}"
            call = {"id": own_id, "type": "function", "function": {"name": name, "arguments": "{}"}}
            result = _said("tool", next(results)) | {"tool_call_id": own_id}
            return [{"role": "assistant", "content": None, "tool_calls": [call]}, result]

        steps = [message for _ in range(_TURNS) for message in step()]

        def before() -> list[dict[str, Any]]:
            steps[:] = steps[2:] + step()
            return [_said("system", system), _said("user", task), *steps]

        def caption() -> str:
            return f"Here is the screenshot after step {next(self._numbers)}."

        return self._traffic.asking(before, caption, b'"tools":%s,' % orjson.dumps(tools))

    def new_text(self, length: int) -> Make:
        """Real prompts, one after another, as the user's message."""
        texts = self._renewing([of_length(self._systems, length, self._rng) for _ in range(6)])
        return self._traffic.asking(list, texts.__next__)

    def doubtful_question(self) -> Make:
        """Near misses that the prefilter does not clear, and that need no look at the image."""
        head = Models(Store(runtime=Runtime.choose("cpu")), {}).head(IntentHead)
        texts = [each.text for each in read_prompts(PROMPTS / "test" / "near_misses.txt")]
        doubtful = (
            t for t in texts if 30 <= len(t) <= 80 and not head.is_quick(t, prefiltered=True)
        )
        calm = [text for text in doubtful if max(head.read(text).scores.values()) < 0.05]
        return self._traffic.asking(list, self._renewing(calm).__next__)

    def consultation(self) -> Make:
        """About 10 kB that speak of pain, with no image, and no score asked for."""
        about_pain = [text for text in self._of("prose", "aci_bench_transcripts") if "pain" in text]
        texts = self._renewing([of_length(about_pain, 10_000, self._rng) for _ in range(12)])
        return self._traffic.asking(list, lambda: f"Summarise this call.\n\n{next(texts)}", size=0)

    def _of(self, kind: str, source: str) -> list[str]:
        return [row.text for name, row in self._rows[kind] if name == source]

    def _renewing(self, texts: Sequence[str]) -> Iterator[str]:
        own = list(map(Renewed, self._rng.sample(texts, len(texts))))
        return (
            each.numbered(number)
            for number in itertools.count(self._rng.randrange(4096))
            for each in own
        )


def in_turn(*makes: Make) -> Make:
    turns: Iterator[Callable[[], tuple[str, list[bytes]]]] = itertools.cycle(makes)
    return lambda: next(turns)()


def _said(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": text}
