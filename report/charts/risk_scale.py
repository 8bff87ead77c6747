"""The scale of a what-if panel: log-odds, marked in risks, on which neither 4% nor 96% is a flat line."""

import numpy as np

from logitlab.core import Array
from logitlab.core.regression import log_odds
from logitlab.report.drawing import Axis

# The roundest first, since a tick is left out where an earlier one is close.
TICKS = [0.5, 0.1, 0.01, 0.9, 0.99, 0.001, 0.999, 1e-4, 0.9999, 1e-5, 1e-6]
TICKS += [0.05, 0.2, 0.02, 0.8, 0.95, 0.98, 0.3, 0.7, 0.005, 0.002, 0.995, 0.998, 0.4, 0.6, 0.03]
TICKS += [0.003, 0.997, 0.97, 5e-4, 2e-4, 5e-5, 2e-5]
WIDEST = 7.0  # log-odds either way, which is 0.1% to 99.9%; only the patient takes a panel further
LEAST_SPAN = 1.6  # so that a trifling effect looks like one


def risk_axis(title: str, logits: Array, own: float) -> Axis:
    """For a curve through the patient's `own` logit."""
    known = np.append(logits[np.isfinite(logits)], own)
    bottom, top = min(own, max(known.min(), -WIDEST)), max(own, min(known.max(), WIDEST))
    margin = max((LEAST_SPAN - (top - bottom)) / 2, 0.08 * (top - bottom))
    bottom, top = bottom - margin, top + margin
    ticks: dict[float, str] = {}
    for risk, place in zip(TICKS, log_odds(TICKS).tolist(), strict=True):
        if bottom <= place <= top and all(abs(place - other) > (top - bottom) / 8 for other in ticks):
            ticks[place] = f"{100 * risk:.6g}%"
    places = sorted(ticks)
    return Axis(title, (bottom, top), ticks=places, labels=[ticks[place] for place in places])
