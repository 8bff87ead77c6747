"""A paper's first table and the pattern of missing values, against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from logitlab.core import Recipe
from logitlab.core.table import characteristics, grouped, missingness, read_columns


def rows_of(table, names, by):
    members = {str(value): np.asarray(table[by]) == value for value in np.unique(table[by])}
    return characteristics(grouped(read_columns(table, names, Recipe()), members))


def test_two_groups(people):
    age, glucose, sex, site = rows_of(people, ["age", "glucose", "sex", "site"], "diabetes")
    table = pd.DataFrame(people)
    others, events = (part for _, part in table.groupby("diabetes"))
    assert age.groups["1"][2:4] == pytest.approx((events["age"].mean(), events["age"].std()))
    assert glucose.overall.quartiles == pytest.approx(table["glucose"].quantile([0.25, 0.5, 0.75]))
    spread = ((events["age"].var() + others["age"].var()) / 2) ** 0.5
    assert age.differences["1"] == pytest.approx((events["age"].mean() - others["age"].mean()) / spread)
    p, q = ((part["sex"] == "Male").mean() for part in (others, events))
    assert sex.differences["1"] == pytest.approx((q - p) / ((p * (1 - p) + q * (1 - q)) / 2) ** 0.5)
    assert age.p == pytest.approx(stats.ttest_ind(others["age"], events["age"], equal_var=False).pvalue, rel=1e-8)
    assert (age.is_skewed, glucose.is_skewed) == (False, True)
    assert glucose.p == pytest.approx(stats.kruskal(others["glucose"], events["glucose"]).pvalue, rel=1e-8)
    assert site.p == pytest.approx(stats.chi2_contingency(pd.crosstab(table["site"], table["diabetes"])).pvalue)


def test_several_groups_and_small_counts(people):
    (age,) = rows_of(people, ["age"], "site")
    assert age.p == pytest.approx(anova_oneway(people["age"], people["site"]).pvalue)
    (rare,) = rows_of({"x": [1] * 3 + [0] * 17 + [1] + [0] * 39, "g": [0] * 20 + [1] * 40}, ["x"], "g")
    assert (rare.test, rare.p) == ("Fisher's exact test", pytest.approx(stats.fisher_exact([[3, 17], [1, 39]]).pvalue))


def test_no_figure_describes_fewer_than_five(people):
    age, sex = rows_of(people | {"g": np.arange(1500) < 4}, ["age", "sex"], "g")
    assert np.isnan([age.groups["True"].mean, *age.groups["True"].quartiles, age.differences["True"], age.p]).all()
    assert sex.groups["True"].counts == ()


def test_patterns_of_missing_values(people):
    table = pd.DataFrame(people)[["age", "sex", "bmi"]]
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.2).assign(y=people["diabetes"])
    found = missingness(table, Recipe.of(outcome="y", predictors=["age", "sex", "bmi"]))
    expected = table.isna().apply(lambda row: tuple(row.index[row]), axis=1).value_counts()
    assert dict(found.patterns) == expected.to_dict()
    assert found.comparison[0].groups["Complete"].counts[1] == table.dropna()["y"].sum()
