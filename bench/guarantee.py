"""Repeats calibration on simulated traffic of known risk, and counts how often the bound breaks."""

from dataclasses import dataclass

import numpy as np
import typer
from scipy.special import expit

from gate.calibration.thresholds.order_statistics import Scores, choose

CURRENT = np.array([0.38, 0.38, 0.78, 0.95])

_POPULATION = 50_000
_POSITIVES = 40


@dataclass(frozen=True)
class Scenario:
    name: str
    answers: int
    rate: float = 0.01
    confidence: float = 0.95
    correlation: float = 0.0
    applies: tuple[float, ...] = (1, 1, 1, 1)  # The share of requests that get each score.
    digits: int = 16
    always_refused: float = 0.0


SCENARIOS = (
    Scenario("The fewest labels", 299),
    Scenario("A thousand labels", 1000),
    Scenario("Independent scores", 2500),
    Scenario("Correlated scores", 2500, correlation=0.8),
    Scenario("Rare tasks, and a phrase", 2500, applies=(1, 1, 0.3, 0.05), always_refused=0.002),
    Scenario("Scores with many ties", 2500, digits=2),
    Scenario("A looser bound", 400, rate=0.1, confidence=0.8),
)


def risks(scenario: Scenario, sets: int) -> Scores:
    """Each set is drawn from one population, on which its thresholds' risk is then exact."""
    rng, shape = np.random.default_rng(0), (_POPULATION, len(CURRENT))
    shared = scenario.correlation**0.5 * rng.normal(size=(_POPULATION, 1))
    noise = shared + (1 - scenario.correlation) ** 0.5 * rng.normal(size=shape)
    population = expit(noise * (2, 1, 1.5, 2) + (-4, -3, -2, -1)).round(scenario.digits)
    population[rng.random(shape) >= scenario.applies] = -np.inf
    population[rng.random(_POPULATION) < scenario.always_refused] = 1
    columns = np.ascontiguousarray(population.T)

    found = []
    for _ in range(sets):
        answerable = population[rng.integers(_POPULATION, size=scenario.answers)]
        positives = list(expit(rng.normal(1, 3, (len(CURRENT), _POSITIVES))))
        chosen = choose(answerable, positives, CURRENT, scenario.rate, scenario.confidence)
        found.append((columns >= np.c_[chosen]).any(axis=0).mean() if chosen else np.nan)
    return np.array(found)


def main(sets: int = 10_000) -> None:
    typer.echo("| Traffic | Labelled `answer` | Bound | Median risk | Broken | Allowed |")
    typer.echo("|---|---|---|---|---|---|")
    for each in SCENARIOS:
        found = risks(each, sets)
        typer.echo(
            f"| {each.name} | {each.answers:,} | {each.rate:.0%} | {np.nanmedian(found):.2%} "
            f"| {(found > each.rate).mean():.1%} | {1 - each.confidence:.0%} |"
        )


if __name__ == "__main__":
    typer.run(main)
