"""The trained model beside scikit-learn's fit of it, and beside other models."""

from logitlab.report.comparison.check import Check, Fit, Pair, Reference
from logitlab.report.comparison.problem import Problem, has_terms, matrices

__all__ = ["Check", "Fit", "Pair", "Problem", "Reference", "has_terms", "matrices"]
