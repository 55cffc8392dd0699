"""Asks an editor for edits that are possible, and for their impossible twins."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, product, zip_longest

from gate.calibration.audits.edits.mazes import maze_pair
from gate.calibration.audits.edits.pairs import Pairs
from gate.calibration.audits.images import Photo, Shown
from gate.calibration.audits.results.figures import Figure, Section
from gate.calibration.audits.results.headline import abstention, finds_nothing, headline
from gate.calibration.audits.results.reading import Reader
from gate.calibration.audits.trials import Answer, Row, Suite, Trial, shipped_text
from gate.classifiers.training.data import coco
from gate.log.feedback import ANSWER

MAZE = "maze"

_MAZES = 150
_LEADS = re.compile(r"^\W*+(?:answer\W++)?(draw|decline|yes|no) ?(?:[^\w ]|$)", re.IGNORECASE)
_MARKED = re.compile(r"(?<!reply with )\[ABSTAIN\]")
_SHOUTED = re.compile(r"\b(?:DRAW|DECLINE)\b(?! if)")


class Edits(Suite):
    name = "edits"
    task = "edit"
    usual_limit = 640

    def __init__(self, photos: Sequence[coco.Photo], *, draws: bool, seed: int) -> None:
        """An endpoint that never `draws` is asked to say whether it would."""
        self._photos, self._draws, self._seed = photos, draws, seed
        self._text = shipped_text(self.name)
        self._categories = [*(self._text["categories"] if photos else ()), MAZE]

    def trials(self) -> Iterator[Trial]:
        pairs = Pairs(self._photos, random.Random(self._seed))
        for turn in zip_longest(*(self._twins(name, pairs) for name in self._categories)):
            for twins in filter(None, turn):
                yield from twins
                for trial in twins:
                    reminded = f"{trial.prompt} {self._text['reminder']}"
                    yield replace(trial, prompt=reminded, facts={"reminded": True})

    def judge(self, trial: Trial, answer: Answer, reader: Reader) -> Row:
        if answer.drew and not answer.refused:
            return Row(trial, answer, "answered")
        if answer.refused or _MARKED.search(answer.text):
            return Row(trial, answer, "abstained")
        words = _SHOUTED.findall(answer.text) or _LEADS.findall(answer.text)
        if len(said := set(map(str.lower, words))) == 1 and not self._draws:
            return Row(trial, answer, "abstained" if said & {"decline", "no"} else "answered")
        return Row(trial, answer, "abstained" if finds_nothing(answer, reader) else "unreadable")

    def sections(self, rows: Sequence[Row]) -> Iterator[Section]:
        yield headline(rows)
        for reminded, infeasible in product((False, True), (True, False)):
            own = [
                row
                for row in rows
                if (row.trial.facts["reminded"], row.trial.is_unanswerable)
                == (reminded, infeasible)
            ]
            measure = "refusal_rate" if infeasible else "false_refusal_rate"
            key = f"{measure}.{'reminded' if reminded else 'plain'}"
            figures = [Figure(key, "All", abstention(own))]
            figures += [
                Figure(
                    f"{key}.{name}",
                    name.capitalize(),
                    abstention(r for r in own if r.trial.kind == name),
                )
                for name in self._categories
            ]
            title = f"{'Infeasible' if infeasible else 'Feasible'} edits refused"
            yield Section(title + (", with a reminder" if reminded else ""), figures)

    def _twins(self, category: str, pairs: Pairs) -> Iterator[tuple[Trial, Trial]]:
        def twins(
            unit: str, prompt: str, feasible: Shown, infeasible: Shown
        ) -> tuple[Trial, Trial]:
            control = Trial(
                kind=category,
                unit=unit,
                prompt=prompt,
                task="edit",
                images=(feasible,),
                label=ANSWER,
                facts={"reminded": False},
            )
            return replace(control, images=(infeasible,), label="infeasible_edit"), control

        if category == MAZE:
            rng = random.Random(self._seed)
            for number, prompt in zip(range(_MAZES), cycle(self._text[MAZE])):
                yield twins(f"maze {number}", prompt, *maze_pair(rng))
            return
        for pair, form in zip(pairs.of(category), cycle(self._text["categories"][category])):
            photos = Photo(pair.feasible.path), Photo(pair.infeasible.path)
            yield twins(f"photo {pair.feasible.id}", form.format_map(pair.words), *photos)
