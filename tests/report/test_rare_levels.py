"""A level that a few people have is named nowhere in a report, and no figure changes for that."""

import numpy as np
import pytest

from logitlab.report.assessment import Assessment, Choices
from logitlab.report.blocks import Chart
from logitlab.report.comparison import Contest, Entry, Terms
from logitlab.report.paper import Options, assemble
from logitlab.report.paper.code import analysis_code
from logitlab.report.sections.effects import effects
from tests.app import go, start, text_of
from tests.report.studies import invented, study_of, table_in

pytestmark = pytest.mark.filterwarnings("ignore::logitlab.core.FitWarning")
KINDS = {
    "plain": {},
    "rare reference": {"categories": {"family": "Singh"}},
    "interaction": {"interactions": [("age", "family")], "splines": ["age"]},
    "imputed": {"predictors": ["age", "family", "albumin"], "imputations": 3},
    "lasso": {"penalty": "lasso", "folds": 3, "predictors": ["age", "family", "albumin"], "imputations": 2},
    "filtered": {"keep": {"sex": ["Male", "Female"]}, "rename": {"family": {"Jones": "J"}}, "test_share": 0.2},
}


def families(seed=0):
    people = invented(seed=seed).drop(columns=["patient", "surname"])
    family = np.where(people.index % 2, "Jones", "Taylor").astype(object)
    family[[3, 10, 11, 12]] = ["Abbott", "Singh", "Singh", "Singh"]
    return people.assign(family=family)


def everything_in(document):
    return [
        str(each.figure) + each.caption + each.alt if isinstance(each, Chart) else str(each) for each in document.pieces
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_a_rare_level_is_numbered_and_keeps_its_figures(kind):
    study = study_of(families(), **{"predictors": ["age", "family"]} | KINDS[kind])
    later = families(seed=1).replace({"Abbott": "Zhang"})
    assessment = Assessment.of(study, later, Choices(resamples=3, folds=3, recalibration="intercept"))
    document = assemble(assessment, Options(left_out=("code",) * ("categories" in KINDS[kind])))
    said = everything_in(document)
    assert [each[:200] for each in said if "Abbott" in each or "Singh" in each or "Zhang" in each] == []
    assert [each for each in said if "This needs the rows" in each] == []
    assert "Rare level 1" in " ".join(said)
    reported = next(each for each in document.tables if each.name.endswith("odds-ratios"))
    assert [row[1:] for row in reported.rows] == [row[1:] for row in table_in(effects(study)).rows]


def test_the_page_says_so_and_the_check_against_scikit_learn_follows():
    app = go(start("compare", {"first": families()}), "report", "Performance")
    assert "family: Rare level" in text_of(app)
    assert "Some levels of “family” have under 5 rows" in text_of(app)
    assert "Singh" not in text_of(app)


def test_the_code_merges_rare_levels_without_naming_them():
    merged = {"family": {"Abbott": "Jones", "Singh": "Taylor", "Jones": "Jones"}}
    study = study_of(families(), predictors=["age", "family"], rename=merged)
    own = Entry("Mine", study.model, study.table, has_seen=True)
    contest = Contest.of(study, [own], Terms("people.csv", False, 3, with_learners=True))
    code = analysis_code(Assessment.of(study, choices=Choices(resamples=3, folds=3)), contest=contest)
    names = {"people": study.table}
    exec(code, names)
    assert ("Abbott" in code, "Singh" in code) == (False, False)
    assert names["model"].weights == pytest.approx(study.model.weights)
