"""The AUC, calibration slope, Brier score and log loss of a block of resamples' models."""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import residuals_of, row_losses, variances_of
from logitlab.core.validation.batched_design import FLOAT, Cells

MOST_SLOPE_STEPS = 25


def figures(cells: Cells, logits: Array, counts: Array, is_penalised: bool) -> Array:
    """(2, 4, resamples): on each resample, and on the original rows. `logits` is overwritten."""
    logits[:, cells.twins[1]] = logits[:, cells.twins[0]]  # rounding must not break their tie
    slopes, briers = _slopes_and_briers(cells, logits, counts, is_penalised)
    losses = _means(cells, row_losses(logits * cells.signs), counts)
    return np.stack([_aucs(cells, logits, counts), slopes, briers, losses], axis=1)


def _means(cells: Cells, per_cell: Array, counts: Array) -> Array:
    return np.array([np.vecdot(per_cell, counts), per_cell @ cells.sizes], dtype=float) / cells.total


def _slopes_and_briers(cells: Cells, logits: Array, counts: Array, is_penalised: bool) -> tuple[Array, Array]:
    residuals = residuals_of(logits, cells.signs)
    # Maximum likelihood has a slope of exactly 1 on its own rows.
    own = _slopes(logits, residuals, cells.signs, counts) if is_penalised else np.ones(len(counts))
    original = _slopes(logits, residuals, cells.signs, cells.sizes)
    return np.array([own, original]), _means(cells, residuals * residuals, counts)


def _aucs(cells: Cells, logits: Array, counts: Array) -> Array:
    order = _order(logits)
    original = _auc(cells, cells.sizes, order)
    order[1:] += np.arange(1, len(counts))[:, None] * len(cells.sizes)
    return np.array([_auc(cells, counts, order), original])


def _order(logits: Array) -> Array:
    """argsort, but much faster: each cell's index rides in the low half of an integer that sorts as its logit."""
    bits = logits.view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF
    keys = bits.astype(np.int64)
    keys <<= 32
    keys |= np.arange(logits.shape[1], dtype=np.int32)
    keys.sort()
    return np.bitwise_and(keys, 0xFFFFFFFF, out=keys)


def _auc(cells: Cells, counts: Array, order: Array) -> Array:
    """Each event wins against the other rows ranked below it."""
    signed = (counts * cells.signs).astype(np.int32).take(order, mode="clip")
    events = np.maximum(signed, 0)
    others_below = np.cumsum(np.subtract(events, signed, out=signed), axis=1, out=signed)
    wins = np.vecdot(events.astype(FLOAT), others_below.astype(FLOAT))
    # The sort put an event above its twin, which is a tie and is worth half.
    ties = np.vecdot(counts[..., cells.twins[0]], counts[..., cells.twins[1]])
    others = others_below[:, -1].astype(float)
    return (wins - ties / 2) / (others * (cells.total - others))


def _slopes(logits: Array, residuals: Array, signs: Array, counts: Array) -> Array:
    """Newton's method for outcome ~ a + b * logit, from a = 0 and b = 1. NaN where b has no finite value."""
    a, b = np.zeros(len(logits), FLOAT), np.ones(len(logits), FLOAT)
    for _ in range(MOST_SLOPE_STEPS):
        variances = variances_of(residuals)
        aa = np.vecdot(variances, counts)
        variances *= logits
        counted_logits = counts * logits
        ab, bb = np.vecdot(variances, counts), np.vecdot(variances, counted_logits)
        gradient_a, gradient_b = np.vecdot(residuals, counts), np.vecdot(residuals, counted_logits)
        determinant = aa * bb - ab * ab
        step_a = (ab * gradient_b - bb * gradient_a) / determinant
        step_b = (ab * gradient_a - aa * gradient_b) / determinant
        # A badly overfitted model starts far from its slope, where a full step would overshoot.
        excess = np.maximum(np.abs(step_a) / 2, np.abs(step_b) / (0.5 * np.abs(b) + 0.05))
        a, b = a + step_a / np.maximum(1, excess), b + step_b / np.maximum(1, excess)
        is_moving = np.maximum(np.abs(step_a) / 3, np.abs(step_b)) > 0.01
        if not is_moving.any():
            break
        residuals = residuals_of(logits * b[:, None] + a[:, None], signs)
    # Logits that are all equal leave a determinant of rounding error.
    return np.where(is_moving | ~(determinant > 1e-6 * aa * bb), np.nan, b)
