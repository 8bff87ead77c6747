"""From arrays to coefficients. To see how it works, read logistic.py, objective.py, descent.py and newton.py."""
