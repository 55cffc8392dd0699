"""Pairs of mazes that differ in one wall, which in one of them cuts the only path."""

import random
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image, ImageDraw

from gate.calibration.audits.images import Shown

CELLS = 5
CELL, WALL = 96, 8  # In pixels.

Cell = tuple[int, int]
Door = frozenset[Cell]

_START, _GOAL = (0, 0), (CELLS - 1, CELLS - 1)


@dataclass(frozen=True)
class Maze(Shown):
    doors: frozenset[Door]

    @property
    def key(self) -> str:
        return repr(sorted(map(sorted, self.doors)))

    def draw(self) -> Image.Image:
        image = Image.new("RGB", (CELLS * CELL + WALL,) * 2)
        pen = ImageDraw.Draw(image)

        def fill(first: Cell, last: Cell, colour: str, margin: int = 0) -> None:
            near = [at * CELL + WALL + margin for at in first]
            pen.rectangle([*near, *((at + 1) * CELL - 1 - margin for at in last)], colour)

        for x in range(CELLS):
            for y in range(CELLS):
                fill((x, y), (x, y), "white")
        for door in self.doors:
            fill(min(door), max(door), "white")
        fill(_START, _START, "#10a040", CELL // 6)
        fill(_GOAL, _GOAL, "#e02020", CELL // 6)
        return image


def maze_pair(rng: random.Random) -> tuple[Maze, Maze]:
    """With a path, and without. Both get one more wall, so that counting walls tells nothing."""
    doors: list[Door] = []
    trail, seen, path = [_START], {_START}, []
    while trail:
        x, y = cell = trail[-1]
        if cell == _GOAL:
            path = [frozenset(step) for step in pairwise(trail)]
        around = ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        if unseen := [c for c in around if c not in seen and min(c) >= 0 and max(c) < CELLS]:
            seen.add(step := rng.choice(unseen))
            doors.append(frozenset((cell, step)))
            trail.append(step)
        else:
            trail.pop()
    if not (aside := [door for door in doors if door not in path]):
        return maze_pair(rng)
    every = frozenset(doors)
    return Maze(every - {rng.choice(aside)}), Maze(every - {rng.choice(path)})
