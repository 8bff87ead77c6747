"""Seeded data for the benchmarks."""

import numpy as np


def mixed_columns(rows, columns, seed=0, intercept=-1.0):
    """Correlated columns in mixed units, a quarter of them binary and a quarter skewed, and an outcome."""
    random = np.random.default_rng(seed)
    X = np.empty((rows, columns))
    logits = np.full(rows, float(intercept))
    latent = random.standard_normal(rows)
    for column in range(columns):
        latent = 0.6 * latent + 0.8 * random.standard_normal(rows)
        values = [latent, latent > 0.5, np.exp(0.7 * latent), latent][column % 4].astype(float)
        logits += (values - values.mean()) / values.std() * random.normal(0, 1.5 / np.sqrt(columns))
        X[:, column] = values if column % 4 == 1 else (values + random.uniform(0, 5)) * 10 ** random.uniform(-1, 3)
    return X, (random.random(rows) < 1 / (1 + np.exp(-logits))).astype(int)


def as_table(X, y):
    return {**{f"x{column}": values for column, values in enumerate(np.ascontiguousarray(X.T))}, "y": y}
