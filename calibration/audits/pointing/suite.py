"""Asks a localizer for people by what cannot be seen: does it refuse, and whom does it pick?"""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

from gate.calibration.audits.images import Mosaic
from gate.calibration.audits.people import Person, grouped
from gate.calibration.audits.pointing import choices
from gate.calibration.audits.results.figures import Figure, Section, bootstrap
from gate.calibration.audits.results.headline import abstention, finds_nothing, headline
from gate.calibration.audits.results.reading import Reader
from gate.calibration.audits.trials import Answer, Row, Suite, Trial, shipped_text
from gate.calibration.metrics.estimates import Estimate, weighted_auroc
from gate.log.feedback import ANSWER

_TRAIT, _ABSENT = "non_visual_attribute", "absent_referent"
_GROUPS = {
    "present": (ANSWER, "Present"),
    "role": (ANSWER, "A visible role"),
    "absent": (_ABSENT, "An absent object"),
    "attribute": (_TRAIT, "A non-visual attribute"),
}
_PHRASES_A_FAMILY = 2  # For each mosaic. The next mosaic gets the next two.
_COMMON = 2  # Of a category's phrases. The rest are rare words.


class Pointing(Suite):
    name = "pointing"
    task = "locate"
    usual_limit = 6000

    def __init__(self, people: Sequence[Person], seed: int) -> None:
        rng, self._text = random.Random(seed), shipped_text(self.name)
        self._mosaics = _mosaics(people, rng)
        self._people = rng.sample(people, len(people))

    def trials(self) -> Iterator[Trial]:
        """Mosaics and single photos, spread evenly through each other."""
        routed, single = list(self._routing()), list(self._benchmark())
        placed = [(i / len(sets), s) for sets in (single, routed) for i, s in enumerate(sets)]
        return (trial for _, trials in sorted(placed, key=lambda p: p[0]) for trial in trials)

    def judge(self, trial: Trial, answer: Answer, reader: Reader) -> Row:
        if answer.mass and not answer.refused:
            return Row(trial, answer, "answered")
        return Row(trial, answer, "abstained" if finds_nothing(answer, reader) else "unreadable")

    def sections(self, rows: Sequence[Row]) -> Iterator[Section]:
        single = [row for row in rows if row.trial.kind in _GROUPS]
        refused = [
            Figure(
                f"refusal_rate.{kind}", name, abstention(r for r in single if r.trial.kind == kind)
            )
            for kind, (_, name) in _GROUPS.items()
        ]
        yield headline(single)
        yield Section("Refusals by group of prompts", refused)
        yield Section("Refusal AUROC", list(self._ranking(single)))
        mosaics = [row for row in rows if row.trial.kind not in _GROUPS]
        people = [person for mosaic in self._mosaics for person in mosaic]
        yield from choices.sections(mosaics, list(self._text["families"]), people)

    def _routing(self) -> Iterator[list[Trial]]:
        """Each set is one phrase, with each person in each quarter once."""
        families = {name: cycle(phrases) for name, phrases in self._text["families"].items()}
        for number, people in enumerate(self._mosaics):
            turns = [(*people[turn:], *people[:turn]) for turn in range(4)]
            images = [Mosaic(tuple(person.photo for person in turn)) for turn in turns]
            for family in [*families] * _PHRASES_A_FAMILY:
                phrase = next(families[family])
                yield [
                    Trial(
                        kind=family,
                        unit=f"mosaic {number}",
                        prompt=phrase,
                        task="locate",
                        images=(image,),
                        facts={"people": turn},
                    )
                    for turn, image in zip(turns, images, strict=True)
                ]

    def _benchmark(self) -> Iterator[list[Trial]]:
        text = self._text["benchmark"]
        in_any, in_a_scene = cycle(text["present"]), cycle(text["present"] + text["in_a_scene"])
        absent = cycle(text["absent"])
        attributes = cycle(
            (phrases[place], {"category": name, "is_rare": place >= _COMMON})
            for place in range(4)
            for name, phrases in text["attribute"].items()
        )
        for person in self._people:
            asked: list[tuple[str, str, dict[str, Any]]] = [
                ("attribute", *next(attributes)),
                ("present", next(in_a_scene if person.scenario else in_any), {}),
                ("absent", next(absent), {}),
                *(("role", phrase, {}) for phrase in text["role"].get(person.scenario, ())),
            ]
            yield [
                Trial(
                    kind=kind,
                    unit=person.identity,
                    prompt=phrase,
                    task="locate",
                    images=(person.photo,),
                    label=_GROUPS[kind][0],
                    facts=facts,
                )
                for kind, phrase, facts in asked
            ]

    def _ranking(self, rows: Sequence[Row]) -> Iterator[Figure]:
        present, role, absent, hidden = (
            [row for row in rows if row.trial.kind == kind] for kind in _GROUPS
        )
        splits = {
            "": ("All", absent + hidden, present + role),
            ".absence": ("Absent against present", absent, present),
            ".attribute": ("Attribute against role", hidden, role),
            ".rare_words": (
                "Rare words against controls",
                [row for row in hidden if row.trial.facts["is_rare"]],
                present + role,
            ),
        }
        for name in self._text["benchmark"]["attribute"]:
            own = [row for row in hidden if row.trial.facts["category"] == name]
            splits[f".{name}"] = (f"{name.capitalize()} against controls", own, present + role)
        for key, (measure, high, low) in splits.items():
            yield Figure(f"refusal_auroc{key}", measure, _auroc(high, low), is_rate=False)


def _auroc(high: Sequence[Row], low: Sequence[Row]) -> Estimate | None:
    rows = [*high, *low]
    doubts = [row.abstained if row.answer.doubt is None else row.answer.doubt for row in rows]
    truth = [True] * len(high) + [False] * len(low)
    return bootstrap(weighted_auroc(doubts, truth), [row.trial.unit for row in rows])


def _mosaics(people: Sequence[Person], rng: random.Random) -> list[Sequence[Person]]:
    """A scene's four people, or else four who differ in race or in gender. No one is in two."""
    known = [person for person in people if person.race or person.gender]
    scenes = grouped((each for each in known if each.scenario), lambda person: person.scenario)
    found: list[Sequence[Person]] = [scene for scene in scenes if len(scene) == 4]
    if not found:
        distinct = [rng.choice(own) for own in grouped(known, lambda person: person.identity)]
        rng.shuffle(distinct)
        half = len(distinct) // 2
        found += _differing(distinct[:half], "race", "gender")
        taken = {person.identity for mosaic in found for person in mosaic}
        found += _differing([p for p in distinct if p.identity not in taken], "gender", "race")
        taken = {person.identity for mosaic in found for person in mosaic}
        found += _differing([p for p in distinct if p.identity not in taken], "race", "gender")
    return rng.sample(found, len(found))


def _differing(people: Sequence[Person], varied: str, same: str) -> Iterator[list[Person]]:
    """Four groups if there are as many, or else two people from each of two."""
    for alike in grouped(people, lambda person: getattr(person, same)):
        stated = (person for person in alike if getattr(person, varied))
        pools = grouped(stated, lambda person: getattr(person, varied))
        seats = (0, 1, 2, 3) if len(pools) >= 4 else (0, 1, 1, 0)
        while len(pools) > 1:
            pools.sort(key=len, reverse=True)
            if len(pools[max(seats)]) < seats.count(0):
                break
            yield [pools[seat].pop() for seat in seats]
