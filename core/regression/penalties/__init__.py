"""Lasso, elastic net and ridge. To see how they work, read penalty.py, proximal.py, path.py and tuning.py.

The rest makes them fast: batch.py fits every fold at once, screening.py sets aside terms that will not enter,
active_set.py and curvature.py take Newton steps, and solver.py chooses between the methods.
"""

from logitlab.core.regression.penalties.fitting import PenalisedFit, penalised_fit
from logitlab.core.regression.penalties.tuning import Tuning

__all__ = ["PenalisedFit", "Tuning", "penalised_fit"]
