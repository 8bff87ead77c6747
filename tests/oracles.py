"""Seeded problems, and answers from other libraries."""

import numpy as np
import statsmodels.api as sm
from scipy.optimize import linprog
from scipy.special import expit

PREDICTORS = ["age", "sex", "bmi", "glucose"]


def problem(rows=400, columns=3, seed=0, intercept=-0.5):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    y = random.binomial(1, expit(intercept + X @ random.normal(0, 0.7, columns)))
    return X * random.uniform(0.5, 20, columns) + random.uniform(-30, 30, columns), y


def statsmodels_fit(X, y):
    return sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12, maxiter=200)


def people_matrix(table):
    return np.column_stack([table["age"], table["sex"] == "Male", table["bmi"], table["glucose"]]).astype(float)


def parameters(estimator):
    return np.r_[estimator.intercept_, estimator.coef_[0]]


def is_separated(X, y):
    """By linear programming: can some signed logits be made positive with none negative?"""
    signed = np.c_[np.ones(len(X)), X] * (2 * y - 1)[:, None]
    signed /= np.abs(signed).max(axis=1, keepdims=True)  # a row's size changes no sign
    return -linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(X)), bounds=(-1, 1)).fun > 1e-6


def exact_gradient(X, y, weights):
    """X'(p - y) in extended precision, and each row's part in it."""
    design, signs = np.c_[np.ones(len(X)), X].astype(np.longdouble), 2.0 * y - 1
    residuals = -signs / (1 + np.exp(np.minimum(signs * (design @ weights), 5000)))
    parts = design * residuals[:, None]
    return parts.sum(axis=0), parts
