"""The choices that make a simulated population."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from logitlab.ui.state.limits import SEEDS, Between, OneOf, round_numbers
from logitlab.ui.state.sources import PRESETS, TWO_FEATURES

ROWS = OneOf(round_numbers(50, 1_000_000))
PREVALENCES = OneOf({"Natural": None} | {f"{share}%": share / 100 for share in (1, 2, *range(5, 100, 5))})
OVERLAPS = Between(0.0, 3.0)


@dataclass(frozen=True)
class Simulation:
    rows: Annotated[int, ROWS] = 1000
    seed: Annotated[int, SEEDS] = 0
    prevalence: Annotated[float | None, PREVALENCES] = None
    overlap: Annotated[float, OVERLAPS] = 1.0
    coefficients: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # preset -> term -> its value

    def changed_coefficients(self, preset: str) -> dict[str, float]:
        usual, chosen = PRESETS[preset], self.coefficients.get(preset, {})
        return {term: chosen[term] for term in usual if chosen.get(term, usual[term]) != usual[term]}

    def arguments(self, preset: str) -> dict[str, Any]:
        """For the preset's generator."""
        optional = {"prevalence": self.prevalence, "coefficients": self.changed_coefficients(preset)}
        arguments = {"rows": self.rows, "seed": self.seed} | {name: each for name, each in optional.items() if each}
        return arguments | ({"overlap": self.overlap} if preset == TWO_FEATURES else {})


def coefficient_range(preset: str, term: str) -> Between:
    reach = round(3 * abs(PRESETS[preset][term]), 8)
    return Between(-reach, reach)
