"""Whether one model holds another, and the likelihood-ratio test of what it adds."""

from dataclasses import replace
from typing import NamedTuple

from logitlab.core.distributions import ChiSquare
from logitlab.core.model import Development, Procedure
from logitlab.core.regression import Likelihood, Settings, regress
from logitlab.core.table import Table, select, take_rows


class NestedTest(NamedTuple):
    rows: int
    test: ChiSquare


def is_nested(first: Procedure, second: Procedure) -> bool:
    """Whether either can be had from the other by leaving terms out."""
    return _holds(first, second) != _holds(second, first)


def nested_test(first: Procedure, second: Procedure, table: Table) -> NestedTest | None:
    """Both refitted on their common complete rows. None unless they are nested and have plain likelihoods."""
    if not is_nested(first, second) or any(
        each.penalty or each.settings.l2 or each.cluster for each in (first, second)
    ):
        return None
    larger, smaller = (first, second) if _holds(first, second) else (second, first)
    common = take_rows(table, select(table, larger).rows.used & select(table, smaller).rows.used)
    wide, narrow = (Development.of(common, replace(each, imputations=0)) for each in (larger, smaller))
    fit = regress(X := wide.X(wide.design), wide.y, Settings(firth=larger.settings.firth), covariance=False)
    if fit.is_firth:
        added = [
            column
            for column, name in enumerate(wide.design.names)
            if name not in narrow.design.names and column not in fit.dropped
        ]
        chi2, df = Likelihood(X, wide.y, fit.weights, fit.dropped, firth=True).chi2(added), len(added)
    else:
        within = regress(narrow.X(narrow.design), narrow.y, covariance=False)
        chi2 = 2 * (fit.log_likelihood - within.log_likelihood)
        df = len(fit.weights) - len(fit.dropped) - len(within.weights) + len(within.dropped)
    return NestedTest(len(wide.y), ChiSquare.test(chi2, df))


def _holds(larger: Procedure, smaller: Procedure) -> bool:
    def meaning(procedure: Procedure, name: str) -> tuple[object, ...]:
        return name in procedure.logs, procedure.rename.get(name), procedure.derive.get(name)

    def is_held(name: str) -> bool:
        is_as_curved = smaller.splines.get(name) in (None, larger.splines.get(name))
        return name in larger.predictors and meaning(larger, name) == meaning(smaller, name) and is_as_curved

    pairs = set(map(frozenset, larger.interactions))
    return all(map(is_held, smaller.predictors)) and all(frozenset(pair) in pairs for pair in smaller.interactions)
