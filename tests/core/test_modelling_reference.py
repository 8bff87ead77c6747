"""R's answers for terms, clusters, penalties, imputation, Firth's tests and comparisons, through the public names."""

import numpy as np
import pytest

from logitlab.core import Model, compare, fit, odds_ratios, predictor_tests
from logitlab.core.model import pool
from logitlab.data import read_table
from tests.shared import reference, shared_file

pytestmark = pytest.mark.filterwarnings("ignore::logitlab.core.FitWarning")


def case(name):
    found = reference(f"modelling/{name}")
    return read_table(shared_file(f"data/{found['file']}")), found["arguments"], found["expected"]


def by_term(model, key):
    found = model.coefficients()
    return dict(zip(found["term"], found[key], strict=True))


@pytest.mark.parametrize("name", ["terms", "cluster"])
def test_estimates_errors_tests_and_risks(name):
    table, arguments, expected = case(name)
    model = Model.from_json(fit(table, **arguments).to_json())
    assert model.terms == list(expected["estimate"])
    for key in ("estimate", "se"):
        assert by_term(model, key) == pytest.approx(expected[key], rel=1e-6)
    assert (model.rows_used, model.log_likelihood) == pytest.approx((expected["rows_used"], expected["log_likelihood"]))
    scores = model.predict({name: [each[name] for each in expected["patients"]] for name in expected["patients"][0]})
    for key in ("risk", "lower", "upper"):
        assert getattr(scores, key) == pytest.approx(expected[key], rel=1e-6)
    for label, test in (expected["tests"] or {}).items():
        assert predictor_tests(model, table)[label][:2] == pytest.approx((test["chi2"], test["df"]), rel=1e-6)


@pytest.mark.parametrize("name", ["lasso", "elastic-net", "ridge", "group-lasso"])
def test_penalties(name):
    table, arguments, expected = case(name)
    for point in expected["path"]:
        ours = by_term(fit(table, **arguments, strength=point["strength"]), "estimate")
        assert ours == pytest.approx({term: each for term, each in point["estimate"].items() if each}, abs=2e-4)
    if theirs := expected["cross_validation"]:
        tuning = fit(table, **arguments, folds=np.arange(expected["rows_used"]) % 10).tuning
        assert (tuning.min, tuning.one_se) == pytest.approx((theirs["min"], theirs["1se"]))
        assert tuning.deviance[: len(theirs["deviance"])] == pytest.approx(theirs["deviance"], abs=1e-5)


def test_imputation_agrees_with_mice():
    table, arguments, expected = case("imputation")
    model = fit(table, **arguments, imputations=100)
    assert model.rows_used == expected["rows_used"]
    assert by_term(model, "se") == pytest.approx(expected["se"], rel=0.15)
    for term, estimate in by_term(model, "estimate").items():
        assert estimate == pytest.approx(expected["estimate"][term], abs=0.3 * expected["se"][term])


def test_rubins_rules():
    theirs = case("imputation")[2]["pooling"]
    variances = np.array([np.diag(each) for each in theirs["variances"]])
    mean, total, pooling = pool(np.array(theirs["estimates"]), variances, theirs["complete_df"])
    shares = pooling.shares(np.eye(len(mean)), total)
    ours = mean, total.diagonal() ** 0.5, pooling.degrees_of_freedom(shares), pooling.missing_information(shares)
    assert np.array(ours) == pytest.approx(np.array([theirs[key] for key in ("estimate", "se", "df", "fmi")]), rel=1e-9)


def test_a_firth_fit_has_penalised_intervals_and_tests_wherever_it_goes():
    table, arguments, expected = case("firth")
    fitted = fit(table, **arguments)
    for model in (fitted, Model.from_json(fitted.to_json()), Model.from_link(fitted.to_link())):
        for key in ("estimate", "lower", "upper", "p"):
            assert by_term(model, key) == pytest.approx(expected[key], abs=1e-5)
        assert model.lr_test.chi2 == pytest.approx(expected["lr_chi2"], abs=1e-5)
        assert odds_ratios(model)[0].lower == pytest.approx(np.exp(expected["lower"]["NV"]), rel=1e-4)
    assert predictor_tests(fitted, table)["NV"].p == pytest.approx(expected["p"]["NV"], abs=1e-5)


def test_comparison_agrees_with_proc():
    table, arguments, expected = case("comparison")
    models = {name: fit(table, **arguments[name]) for name in ("smaller", "larger")}
    result = compare(models, read_table(shared_file(f"data/{arguments['external_file']}")))
    difference = result.differences["larger"]
    assert result.rows == expected["rows"]
    for key in ("auc", "brier"):
        assert {name: getattr(each, key) for name, each in result.evaluations.items()} == pytest.approx(expected[key])
    assert (difference.auc, *difference.auc_ci, difference.p) == pytest.approx(
        (expected["auc_difference"], *expected["auc_difference_ci"], expected["p"]), rel=1e-6
    )
    own = compare(models, table)
    assert (own.rows, own.differences["larger"].nested.chi2) == pytest.approx(tuple(expected["nested"].values()))
