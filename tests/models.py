"""Invented people, and a model of them of each kind, for whatever must work with any model."""

import warnings
from functools import cache

import numpy as np
import pandas as pd

from logitlab.core import Model, fit

UNITS = {"age": "years", "height": "cm", "weight": "kg", "glucose": "mg/dL", "bmi": "kg/m²"}
DERIVE = {
    "bmi": "weight / (height / 100) ** 2",
    "years_old": "years(born, seen)",
    "northern_woman": 'site == "North" and not sex == "Male"',
    "obesity": "(bmi >= 25) + (bmi > 30)",
    "mixture": "sqrt(crp) + min(abs(change), 2) * exp(-days(born, seen) / 20000) - max(log(glucose), 4.6)",
    "flagged": "smoker != 0 or (crp < 1 and change <= 0) or age == 50",
}


def people(rows=600, seed=0):
    random = np.random.default_rng(seed)
    age = random.integers(20, 81, rows)
    seen = np.datetime64("2022-01-01") + random.integers(0, 700, rows)
    table = pd.DataFrame(
        {
            "age": age,
            "sex": random.choice(["Female", "Male"], rows),
            "site": random.choice(["North", "South", "East", "West", "Isles"], rows),
            "height": random.normal(168, 9, rows).round(),
            "weight": random.normal(78, 13, rows).round(1),
            "glucose": random.lognormal(4.65, 0.2, rows).round(),
            "crp": random.lognormal(0.7, 0.9, rows).round(2),
            "change": random.normal(0, 2, rows).round(1),
            "smoker": random.integers(0, 2, rows),
            "born": (seen - age * 365 - random.integers(0, 365, rows)).astype(str),
            "seen": seen.astype(str),
            "family": np.arange(rows) // 3,
        }
    )
    logit = -1.6 + 0.03 * (age - 50) + 0.03 * (table.glucose - 105) + 0.03 * (table.weight - 78) + 0.5 * table.smoker
    return table.assign(diabetes=(random.random(rows) < 1 / (1 + np.exp(-logit))).astype(int))


def fitted(table, predictors, derive=(), **arguments):
    used = {"bmi", *derive} if "obesity" in derive else derive
    derive = {name: text for name, text in DERIVE.items() if name in used}
    units = {name: unit for name, unit in UNITS.items() if name in predictors or name in " ".join(derive.values())}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return fit(table, "diabetes", predictors, derive=derive, **({"units": units} | arguments))


def wide(count, rows=1500, **arguments):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(50, 10, (rows, count)).round(1), columns=[f"Marker {n}" for n in range(count)])
    risk = 1 / (1 + np.exp(1 - (table.iloc[:, :5].sum(axis=1) - 250) / 20))
    return fitted(table.assign(diabetes=(random.random(rows) < risk) * 1), list(table), **arguments)


def _with_holes():
    table = people()
    return table.assign(glucose=table.glucose.mask(table.index % 5 == 0))


def _derived():
    return fitted(people(), ["sex", *DERIVE], derive=DERIVE, categories={"obesity": "0"}, splines={"bmi": 3})


def _curved():
    pairs = [("age", "sex"), ("crp", "glucose"), ("smoker", "site")]
    names = ["age", "sex", "crp", "glucose", "smoker", "site"]
    return fitted(people(), names, logs=["crp"], splines={"age": 4, "crp": 3}, interactions=pairs)


def _published():
    coefficients = {"intercept": -9.2, "age": 0.04, "sex=Male": 0.1, "log(glucose)": 1.2}
    return Model.from_equation("diabetes", coefficients, categories={"sex": ["Female", "Male"]})


KINDS = {
    "derived": _derived,
    "curved": _curved,
    "published": _published,
    "imputed": lambda: fitted(_with_holes(), ["age", "glucose", "sex"], imputations=3),
    "clustered": lambda: fitted(people(), ["age", "glucose", "smoker"], cluster="family"),
    "lasso": lambda: fitted(people(), ["age", "glucose", "change", "site"], penalty="lasso", strength=0.05),
    "none left": lambda: fitted(people(), ["change", "site"], penalty="lasso", strength=0.5),
    "one number": lambda: fitted(people(), ["glucose"]),
    "one category": lambda: fitted(people(), ["site"]),
    "a column of risks": lambda: Model.from_risks("diabetes", "score", percent=True),
    "25 predictors": lambda: wide(25),
}


@cache
def model_of(kind):
    return KINDS[kind]()
