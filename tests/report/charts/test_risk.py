"""Risk as a function of one predictor or two."""

import numpy as np
import pytest
from scipy.special import expit

from logitlab.core import Model
from logitlab.report.charts import risk
from logitlab.report.drawing import Line, Surface
from tests.models import model_of


def line_of(panel):
    return next(mark for mark in panel.marks if isinstance(mark, Line))


def test_a_risk_of_4_percent_is_not_a_flat_line_beside_a_strong_predictor():
    coefficients = {"intercept": -13.2, "age": 0.02, "glucose": 0.09}
    model = Model.from_equation("diabetes", coefficients, ranges={"age": (20, 80), "glucose": (60, 300)})
    age, _ = risk.what_if(model, {"age": 50, "glucose": 100}, model.inputs, "This patient").picture.panels
    line = line_of(age)
    assert np.ptp(line.y) > 0.5 * np.ptp(age.y.range)
    assert line.notes[0] == f"20: {expit(-13.2 + 0.4 + 9):.1%}"
    assert [float(label[:-1]) / 100 for label in age.y.labels] == pytest.approx(expit(age.y.ticks))
    assert len(age.y.ticks) >= 2


def test_a_derived_predictor_can_be_varied_itself():
    model = model_of("derived")
    bmi, years = model.design.predictor("bmi"), model.design.predictor("years_old")
    slope = model.weights[model.terms.index("years_old")]
    line = line_of(risk.what_if(model, model.typical, [years], "Typical").picture.panels[0])
    assert np.diff(line.y) / np.diff(line.x) == pytest.approx(slope)
    surface = risk.risk_map(model, model.typical, bmi, years, 0.2).picture.panels[0].marks[0]
    assert isinstance(surface, Surface)
    assert np.ptp(surface.z, axis=0).min() > 0 < np.ptp(surface.z, axis=1).min()


def test_an_equation_without_ranges_is_drawn_around_the_patient():
    model, patient = model_of("published"), {"age": 60, "sex": "Male", "glucose": 400}
    line = line_of(risk.what_if(model, patient, model.inputs[2:], "This patient").picture.panels[0])
    assert (line.x[0], line.x[-1]) == (200, 600)


def test_dates_at_the_ends_of_the_calendar_can_be_drawn():
    model = Model.from_equation("diabetes", {"intercept": -3, "span": 1e-4}, derive={"span": "years(born, seen)"})
    born, seen = risk.what_if(model, {"born": "0001-01-01", "seen": "9999-12-31"}, model.inputs, "").picture.panels
    assert (line_of(born).notes[0][:10], line_of(seen).notes[-1][:10]) == ("0001-01-01", "9999-12-31")
