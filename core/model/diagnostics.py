"""How far a fit leans on single rows, and on predictors that resemble each other."""

import numpy as np

from logitlab.core.display import Columns
from logitlab.core.errors import InputError
from logitlab.core.model.development import Development
from logitlab.core.model.document_reader import correlations
from logitlab.core.model.model import Model
from logitlab.core.regression import is_full_rank, sigmoid
from logitlab.core.table import Table


def influential_rows(model: Model, table: Table, most: int = 10) -> Columns:
    """The complete rows with the greatest Cook's distance. `row` counts the table's rows from 0.

    `term` is the coefficient that the row moves most, and `shift` is how far, in standard errors.
    """
    if not model.has_tests:
        raise InputError("Influence is measured for a fit that has standard errors.")
    development = Development.behind(model, table)
    complete = np.flatnonzero(development.is_complete)
    part = development.take(complete) if len(complete) < len(development.y) else development
    design, kept, rows = model.design, model.kept, len(complete)
    risks = sigmoid(design.logits(model.weights, part.values, rows))
    variances, residuals = risks * (1 - risks), part.y - risks
    information = np.zeros((len(kept), len(kept)))
    for block, matrix in design.blocks(part.values, rows):
        information += (matrix[kept] * variances[block]) @ matrix[kept].T
    if not is_full_rank(information):
        raise InputError("Too few rows are complete to measure their influence.")
    covariance = np.linalg.inv(information)
    spreads = np.empty(rows)
    for block, matrix in design.blocks(part.values, rows):
        spreads[block] = np.einsum("ij,ij->j", covariance @ matrix[kept], matrix[kept])
    # One Newton step from the fit tells how the weights would move without a row.
    pushes = residuals / np.maximum(1 - variances * spreads, 1e-12)
    distances = pushes**2 * spreads / len(kept)
    top = np.argsort(-distances)[:most]
    matrix = design.matrix(part.take(top).values, len(top))[kept]
    shifts = covariance @ matrix * pushes[top] / np.sqrt(covariance.diagonal())[:, None]
    moved = np.abs(shifts[1:]).argmax(axis=0) + 1 if len(kept) > 1 else np.zeros(len(top), dtype=int)
    return Columns(
        row=np.flatnonzero(development.cohort.rows.used)[complete[top]],
        event=part.y[top],
        risk=risks[top],
        distance=distances[top],
        term=np.array(model.terms)[kept][moved],
        shift=shifts[moved, np.arange(len(top))],
    )


def variance_inflation(model: Model) -> Columns:
    """Fox and Monette's, for each term whole. `per_column` is its root, which compares terms of any size."""
    if model.covariance is None:
        raise InputError("Variance inflation is measured for a fit that has standard errors.")
    correlation = correlations(model.covariance)[1]
    slopes = model.kept[1:]

    def log_volume(columns: list[int]) -> float:
        return float(np.linalg.slogdet(correlation[np.ix_(columns, columns)])[1])

    own = {label: [column for column in columns if column in slopes] for label, columns in model.design.columns.items()}
    own = {label: columns for label, columns in own.items() if columns}
    # The inverse's block stands in for the determinant of all the other terms, which would cost far more.
    inverse = np.linalg.pinv(correlation[np.ix_(slopes, slopes)], hermitian=True)
    blocks = ([slopes.index(column) for column in columns] for columns in own.values())
    logs = [
        log_volume(columns) + np.linalg.slogdet(inverse[np.ix_(block, block)])[1]
        for columns, block in zip(own.values(), blocks, strict=True)
    ]
    sizes = np.array([len(columns) for columns in own.values()])
    return Columns(
        term=np.array(list(own)), columns=sizes, inflation=np.exp(logs), per_column=np.exp(logs / np.maximum(sizes, 1))
    )
