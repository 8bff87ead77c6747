"""A term turns the values of one or two predictors into columns of the design matrix, and names those columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.model.splines import curved_columns

# By column: numbers, days for a date, and for a category each row's index among its levels.
Values = Mapping[str, Array]
# Gives what to call a predictor.
Titles = Callable[[str], str]


@dataclass(frozen=True)
class Single:
    """A term of one predictor."""

    predictor: str

    @property
    def label(self) -> str:
        return self.predictor

    @property
    def predictors(self) -> tuple[str, ...]:
        return (self.predictor,)


@dataclass(frozen=True)
class Line(Single):
    def names(self, title: Titles = str, equals: str = "=", times: str = ":") -> list[str]:
        return [title(self.predictor)]

    def columns(self, values: Values) -> list[Array]:
        return [values[self.predictor]]


@dataclass(frozen=True)
class Log(Single):
    def names(self, title: Titles = str, equals: str = "=", times: str = ":") -> list[str]:
        return [f"log({title(self.predictor)})"]

    def columns(self, values: Values) -> list[Array]:
        return [np.log(values[self.predictor])]


@dataclass(frozen=True)
class Spline(Single):
    straight: Line | Log
    knots: tuple[float, ...]  # on the scale of `straight`

    def names(self, title: Titles = str, equals: str = "=", times: str = ":") -> list[str]:
        return [self.straight.names(title)[0] + "'" * order for order in range(len(self.knots) - 1)]

    def columns(self, values: Values) -> list[Array]:
        straight = self.straight.columns(values)
        return straight + curved_columns(straight[0], self.knots)


@dataclass(frozen=True)
class Indicators(Single):
    levels: tuple[str, ...]  # the first is the reference, and has no column

    def names(self, title: Titles = str, equals: str = "=", times: str = ":") -> list[str]:
        return [f"{title(self.predictor)}{equals}{level}" for level in self.levels[1:]]

    def columns(self, values: Values) -> list[Array]:
        return [values[self.predictor] == index for index in range(1, len(self.levels))]


MainTerm = Line | Log | Spline | Indicators


@dataclass(frozen=True)
class Product:
    """An interaction: each column of one term times each of another."""

    first: MainTerm
    second: MainTerm

    @property
    def label(self) -> str:
        return f"{self.first.label}:{self.second.label}"

    @property
    def predictors(self) -> tuple[str, ...]:
        return self.first.predictor, self.second.predictor

    def names(self, title: Titles = str, equals: str = "=", times: str = ":") -> list[str]:
        firsts, seconds = self.first.names(title, equals), self.second.names(title, equals)
        return [f"{first}{times}{second}" for second in seconds for first in firsts]

    def columns(self, values: Values) -> list[Array]:
        firsts, seconds = self.first.columns(values), self.second.columns(values)
        return [first * second for second in seconds for first in firsts]


Term = MainTerm | Product
