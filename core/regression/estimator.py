"""Logistic regression on arrays, by scikit-learn's conventions."""

from dataclasses import fields
from typing import Any, Self

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.errors import InputError
from logitlab.core.messages import warn
from logitlab.core.regression.fitting import solve
from logitlab.core.regression.inputs import (
    as_counts,
    as_labels,
    as_matrix,
    column_names,
    default_names,
    locate_bad_cell,
    sklearn_class,
    unmasked,
)
from logitlab.core.regression.logistic import sigmoid
from logitlab.core.regression.settings import Settings
from logitlab.core.wording import quoted

PARAMETERS = [field.name for field in fields(Settings)]


class LogisticRegression:
    """Binary logistic regression, unpenalised unless asked. docs/python.md describes the arguments."""

    def __init__(
        self,
        solver: str = Settings.solver,
        l2: float = Settings.l2,
        firth: bool = Settings.firth,
        standardize: bool = Settings.standardize,
        learning_rate: float = Settings.learning_rate,
        batch_size: int = Settings.batch_size,
        max_iter: int | None = Settings.max_iter,
        tol: float | None = Settings.tol,
        random_state: int | None = Settings.random_state,
    ) -> None:
        self.solver = solver
        self.l2 = l2
        self.firth = firth
        self.standardize = standardize
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        settings = Settings(**self.get_params())
        given_names, X = column_names(X), as_matrix(X)
        names = given_names or default_names(X.shape[1])
        classes, events = as_labels(y, len(X))
        counts = as_counts(sample_weight, len(X))
        if counts is not None and not counts.all():
            if not np.isfinite(X).all():
                raise locate_bad_cell(X, names)
            weighted = events[counts > 0]
            if weighted.all() or not weighted.any():
                raise InputError(f"Only one class, {classes[int(weighted[0])]}, has any sample weight.")

        solution = solve(X, events, counts, settings, names)
        scaling = solution.objective.scaling
        natural = scaling.natural(solution.weights)
        self.classes_ = classes
        self.intercept_, self.coef_ = natural[:1], natural[None, 1:]
        self.converged_ = solution.converged
        self.n_iter_ = solution.iterations
        self.firth_ = solution.is_firth
        self.history_ = solution.history
        self.notes_ = [each.text for each in solution.messages if each.is_warning]
        self.n_features_in_ = X.shape[1]
        # A column far from zero is centred before it is multiplied, and then this is the intercept.
        self._centered = (scaling.center, solution.weights[0]) if scaling.is_far_from_zero else None
        vars(self).pop("feature_names_in_", None)
        if given_names:
            self.feature_names_in_ = np.array(given_names, dtype=object)
        warn(solution.messages)
        return self

    def decision_function(self, X: Any) -> Array:
        """The logit of `classes_[1]` for each row."""
        X, names = self._like_training(X)
        logits = np.empty(len(X))
        center, intercept = self._centered or (None, self.intercept_[0])
        with np.errstate(all="ignore"):
            for rows in row_blocks(*X.shape):
                logits[rows] = (X[rows] if center is None else X[rows] - center) @ self.coef_[0] + intercept
        if not np.isfinite(logits).all():
            raise locate_bad_cell(X, names)
        return logits

    def predict_proba(self, X: Any) -> Array:
        logits = self.decision_function(X)
        probabilities = np.empty((len(logits), 2))
        for rows in row_blocks(*probabilities.shape):
            probabilities[rows, 1] = event = sigmoid(logits[rows])
            probabilities[rows, 0] = 1.0 - event
        return probabilities

    def predict(self, X: Any) -> Array:
        is_event = self.decision_function(X) > 0
        return self.classes_[is_event.astype(np.intp)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, which is what scikit-learn's tools use unless told otherwise."""
        is_right = self.predict(X) == np.ravel(unmasked(y, "y"))
        return float(np.average(is_right, weights=as_counts(sample_weight, len(is_right))))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PARAMETERS}

    def set_params(self, **parameters: Any) -> Self:
        if unknown := [name for name in parameters if name not in PARAMETERS]:
            raise InputError(f"There is no parameter {quoted(unknown)}.")
        vars(self).update(parameters)
        return self

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Whether scikit-learn's metadata routing should pass `sample_weight` to `fit`, or under what name."""
        self._metadata_request = self.get_metadata_routing()
        self._metadata_request.fit.add_request(param="sample_weight", alias=sample_weight)
        return self

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """The same for `score`."""
        self._metadata_request = self.get_metadata_routing()
        self._metadata_request.score.add_request(param="sample_weight", alias=sample_weight)
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        # scikit-learn's `clone` carries over an attribute of this name.
        if hasattr(self, "_metadata_request"):
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        return request

    def __repr__(self) -> str:
        changed = (item for item in self.get_params().items() if item[1] is not getattr(Settings, item[0]))
        return f"LogisticRegression({', '.join(f'{name}={value!r}' for name, value in changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(multi_class=False))

    def _like_training(self, X: Any) -> tuple[Array, list[str]]:
        if not hasattr(self, "coef_"):
            raise sklearn_class("NotFittedError", InputError)("This LogisticRegression is not fitted yet.")
        names, trained = column_names(X), list(getattr(self, "feature_names_in_", ()))
        if names and trained and names != trained:
            raise InputError(f"X has the columns {quoted(names)}, but the fit had {quoted(trained)}, in that order.")
        X = as_matrix(X)
        if X.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {X.shape[1]} features, but LogisticRegression is expecting {self.n_features_in_} "
                "features as input."
            )
        return X, names or trained or default_names(X.shape[1])
