"""Chained equations: unbiased and covering by simulation, like mice on real data, and sound on awkward columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from logitlab.core.model.chained_equations import impute
from tests.shared import reference, shared_file


def completed(columns, level_counts, y, imputations, seed=0, **options):
    """(imputations, rows, columns)"""
    donors = impute(columns, level_counts, y, imputations, np.random.default_rng(seed), **options)
    copies = np.tile(np.column_stack(columns), (imputations, 1, 1))
    for position, column in enumerate(columns):
        copies[:, np.isnan(column), position] = column[donors[position]]
    return copies


def pooled(terms, y):
    """Rubin's rules on a logistic fit of each copy: estimates, standard errors and degrees of freedom."""
    X = np.concatenate([np.ones((*terms.shape[:2], 1)), terms], axis=2)
    weights = np.zeros((len(X), X.shape[2], 1))
    for _ in range(7):
        risks = expit(X @ weights)
        covariance = np.linalg.inv(X.transpose(0, 2, 1) @ (X * risks * (1 - risks)))
        weights += covariance @ (X.transpose(0, 2, 1) @ (y[:, None] - risks))
    within = np.diagonal(covariance, axis1=1, axis2=2).mean(axis=0)
    between = weights[..., 0].var(axis=0, ddof=1) * (1 + 1 / len(X))
    return weights[..., 0].mean(axis=0), np.sqrt(within + between), (len(X) - 1) * (1 + within / between) ** 2


def holed(values, chance, random):
    return np.where(random.random(len(values)) < chance, np.nan, values)


def numbers(random, rows, product):
    a, b, c = random.normal(size=(3, rows)) * 0.85 + 0.5 * random.normal(size=rows)
    y = random.random(rows) < expit(-0.8 + 0.7 * a - 0.5 * b + 0.4 * c + product * a * b)
    columns = [holed(a, expit(-1.3 + 0.6 * c + y), random), holed(b, expit(-1.2 - 0.5 * c), random), c]
    return columns, [0, 0, 0], y


def with_product(copies):
    return np.concatenate([copies, copies[..., :1] * copies[..., 1:2]], axis=2)


def number_by_group(random, rows):
    a, c = random.normal(size=(2, rows))
    b = (random.random(rows) < expit(0.5 * c)) * 1.0
    y = random.random(rows) < expit(-0.8 + 0.2 * a - 0.5 * b + 0.4 * c + 0.8 * a * b)
    return [holed(a, expit(-1.3 + 0.6 * c + y), random), holed(b, 0.25, random), c], [0, 2, 0], y


def unordered(random, rows):
    level = random.choice(4, rows, p=[0.4, 0.2, 0.2, 0.2])
    c = random.normal(size=rows) + np.array([0, 1, -1, 0.2])[level]
    y = random.random(rows) < expit(-1 + np.array([0, -0.6, 0.3, 1.2])[level] + 0.4 * c)
    return [holed(level, expit(-1.2 + 0.4 * c + y), random), c], [4, 0], y


def with_indicators(copies):
    return np.concatenate([copies[..., :1] == [1, 2, 3], copies[..., 1:]], axis=2)


def only_groups(random, rows):
    a, b = (random.random((2, rows)) < 0.4) * 1.0
    y = random.random(rows) < expit(-1 + a - 0.5 * b)
    return [holed(a, 0.3 + 0.3 * y, random), b], [2, 2], y


STUDIES = {
    "numbers": (lambda random, rows: numbers(random, rows, 0), np.asarray, (), [-0.8, 0.7, -0.5, 0.4]),
    "product": (lambda random, rows: numbers(random, rows, 0.6), with_product, [(0, 1)], [-0.8, 0.7, -0.5, 0.4, 0.6]),
    "number by group": (number_by_group, with_product, [(0, 1)], [-0.8, 0.2, -0.5, 0.4, 0.8]),
    "unordered levels": (unordered, with_indicators, (), [-1, -0.6, 0.3, 1.2, 0.4]),
    "tied predictions": (only_groups, np.asarray, (), [-1, 1, -0.5]),
}


def simulate(name, repeats, rows=600):
    """Each coefficient's bias in standard errors, and the share of its 95% intervals that cover."""
    make, terms, interactions, truth = STUDIES[name]
    results = []
    for seed in range(repeats):
        columns, level_counts, y = make(np.random.default_rng([1, seed]), rows)
        results.append(pooled(terms(completed(columns, level_counts, y, 8, seed, interactions=interactions)), y))
    estimates, errors, freedom = np.swapaxes(results, 0, 1)
    covered = np.abs(estimates - truth) < stats.t.ppf(0.975, freedom) * errors
    return (estimates.mean(axis=0) - truth) / errors.mean(axis=0), covered.mean(axis=0)


@pytest.mark.parametrize("name", STUDIES)
def test_estimates_are_unbiased_and_intervals_cover(name):
    bias, coverage = simulate(name, repeats=150)
    assert np.abs(bias).max() < 0.3
    assert coverage.min() > 0.89
    assert 0.925 < coverage.mean() < 0.98


def test_an_interaction_with_a_skewed_number_is_not_diluted():
    random, estimates = np.random.default_rng(8), []
    for _ in range(10):  # one estimate has an SD of 0.05, and donors from either outcome give 0.86 for the product
        a, b = random.normal(size=(2, 40_000))
        a = np.exp(0.55 * a + 0.25 * b)
        y = random.random(len(a)) < expit(-1 + 0.6 * a + 0.5 * b + a * b)
        copies = completed([holed(a, expit(-1 + y + b), random), b], [0, 0], y, 2, cycles=1, interactions=[(0, 1)])
        estimates.append(pooled(with_product(copies), y)[0])
    assert np.mean(estimates, axis=0) == pytest.approx([-1, 0.6, 0.5, 1], abs=0.06)


def test_pooled_estimates_match_mice():
    case = reference("modelling/imputation")
    names, expected = case["arguments"]["predictors"], case["expected"]
    table = pd.read_csv(shared_file(f"data/{case['file']}")).dropna(subset="diabetes")
    levels = {name: sorted(table[name].dropna().unique()) for name in case["arguments"]["categories"]}
    for name, of_name in levels.items():
        table[name] = table[name].map({level: code for code, level in enumerate(of_name)})
    y = table["diabetes"].isin([1, "Yes"]).to_numpy()
    copies = completed([table[name].to_numpy(float) for name in names], [len(levels.get(n, ())) for n in names], y, 100)
    terms = []
    for term in list(expected["estimate"])[1:]:
        name, _, level = term.partition("=")
        values = copies[..., names.index(name)]
        terms.append(values == levels[name].index(level) if level else values)
    estimates, errors, _ = pooled(np.stack(terms, axis=2), y)
    their_errors = np.array(list(expected["se"].values()))
    assert np.abs((estimates - list(expected["estimate"].values())) / their_errors).max() < 0.3
    assert errors == pytest.approx(their_errors, rel=0.15)


def awkward_tables():
    random = np.random.default_rng(3)
    a, b = random.normal(size=(2, 60))
    drawn = random.integers(12, size=60)
    return {
        "collinear": [a, a, 2 * a + b, b],
        "constant": [a, np.full(60, 0.1), np.zeros(60)],
        "huge cell": [np.r_[1e300, a[1:]], b * 1e-200],
        "single": [a],
        "one observed": [np.r_[a[0], np.full(59, np.nan)], np.r_[a[:2], np.full(58, np.nan)], b],
        "duplicated rows": [a[drawn], b[drawn]],
        "wide": list(random.normal(size=(90, 60))),
    }


@pytest.mark.parametrize("name", awkward_tables())
@pytest.mark.parametrize("outcome", [None, np.arange(60) % 3 == 0, np.zeros(60, dtype=bool)])
def test_awkward_columns_get_observed_donors(name, outcome):
    random = np.random.default_rng(4)
    columns = [np.r_[column[:2], holed(column[2:], 0.3, random)] for column in awkward_tables()[name]]
    counts = [0] * len(columns)
    if name != "single":
        columns += [holed(random.integers(25, size=60), 0.3, random), holed(np.ones(60), 0.3, random)]
        counts += [30, 3]
    pairs = [(0, 1), (0, len(columns) - 2)] if name != "single" else []
    copies = completed(columns, counts, outcome, 2, cycles=2, interactions=pairs)
    assert not np.isnan(copies).any()


def test_one_huge_cell_does_not_spoil_the_others():
    random = np.random.default_rng(5)
    a = random.normal(size=400)
    b = a + 0.3 * random.normal(size=400)
    holes = holed(b, 0.3, random)
    copies = completed([np.r_[1e12, a[1:]], holes], [0, 0], None, 3)
    assert np.corrcoef(copies[0, np.isnan(holes), 1], b[np.isnan(holes)])[0, 1] > 0.8


def test_a_level_between_others_is_found_whatever_its_code():
    random = np.random.default_rng(6)
    age = random.uniform(0, 5, 1000)
    band = np.array([2.0, 4, 0, 1, 3])[age.astype(int)]
    holes = holed(band, 0.3, random)
    assert (completed([holes, age], [5, 0], None, 3)[:, np.isnan(holes), 0] == band[np.isnan(holes)]).mean() > 0.9


def test_tied_donors_are_all_used():
    values = np.r_[np.arange(200.0), np.full(200, np.nan)]
    filled = completed([values], [0], None, 20)[:, 200:, 0]
    assert len(np.unique(filled[0])) > 70
    assert filled.mean() == pytest.approx(99.5, abs=5)


def test_a_seed_repeats_and_progress_reaches_one():
    columns, counts, y = numbers(np.random.default_rng(7), 100, 0)
    shares = []
    assert np.array_equal(completed(columns, counts, y, 3, progress=shares.append), completed(columns, counts, y, 3))
    assert shares == sorted(shares) and shares[-1] == 1


def test_wide_data_is_imputed_from_the_closest_columns_and_the_outcome():
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 200))
    X[0] = X[149] + 0.2 * X[0]
    X[2] = np.digitize(X[148], [-0.5, 0.5])
    y = X[1] + 0.3 * random.normal(size=200) > 0
    columns = [holed(values, 0.3 * (index < 100), random) for index, values in enumerate(X)]
    copies, gaps = completed(columns, [0, 0, 3] + [0] * 147, y, 4), np.isnan(columns)
    agreement = [np.corrcoef(copies[:, gaps[at], at].ravel(), np.tile(X[at, gaps[at]], 4))[0, 1] for at in range(3)]
    assert (np.array(agreement) > [0.85, 0.4, 0.6]).all()
