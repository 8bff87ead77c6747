"""Model files and links. The version 1 fixtures must open in every later release: never regenerate them."""

import base64
import json
import zlib

import numpy as np
import pytest
from scipy.special import expit

from logitlab.core import InputError, Model, evaluate, fit, recalibrate, synthetic
from logitlab.core.model import link
from logitlab.data import bundled_model_files, read_table
from scripts.fit_bundled_models import model_files
from tests.oracles import PREDICTORS
from tests.shared import ROOT, reference, shared_file

FILE = (ROOT / "tests/fixtures/model-v1.json").read_text()
LINK = (ROOT / "tests/fixtures/link-v1.txt").read_text().strip()


def documented_terms(document, patient):
    """The recipe in docs/model-format.md, in none of our code."""
    terms = []
    for predictor in document["predictors"]:
        x = patient.get(predictor["name"], predictor.get("typical") or predictor["quartiles"][1])
        if predictor["kind"] == "category":
            terms += [x == level for level in predictor["levels"][1:]]
            continue
        terms.append(x)
        if predictor["knots"]:
            t, cubes = predictor["knots"], np.maximum(x - np.array(predictor["knots"]), 0) ** 3
            terms += [
                (cubes[j] - (cubes[2] * (t[3] - t[j]) - cubes[3] * (t[2] - t[j])) / (t[3] - t[2])) / (t[3] - t[0]) ** 2
                for j in (0, 1)
            ]
    return np.array(terms, dtype=float)


@pytest.mark.parametrize("opened", [lambda: Model.from_json(FILE), lambda: link.decode(LINK)], ids=["file", "link"])
def test_version_1_opens_whole(opened):
    model, document = opened(), json.loads(FILE)
    patient = {"age": 58, "sex": "Male", "bmi": 31.0, "glucose": 140, "site": "Zürich", "months": 696}
    terms = np.r_[1, documented_terms(document, patient) - documented_terms(document, {})]
    scores = model.predict(patient | {"site": "ZH"})
    assert scores.risk[0] == pytest.approx(expit(terms @ document["weights"]), rel=1e-12)
    assert scores.logit_se[0] == pytest.approx((terms @ document["covariance"] @ terms) ** 0.5, rel=1e-3)
    assert (model.title, model.about, model.notes) == (
        "Format 1",
        "Fitted on simulated people.",
        tuple(document["notes"]),
    )
    assert [rule.statement for rule in model.filters] == ["age at least 25", "sex = Female or Male"]
    assert (model.predictors[3].axis_title, model.predictors[2].missing) == ("Fasting glucose (mg/dL)", ("0",))
    assert vars(model.flow) == document["flow"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "arguments",
    [{}, {"splines": ["age", "bmi", "glucose"]}, {"l2": 2}, {"firth": True}, {"solver": "sgd", "max_iter": 1}],
)
@pytest.mark.parametrize("is_recalibrated", [False, True])
def test_round_trips(people, arguments, is_recalibrated):
    model = fit(people, "diabetes", [*PREDICTORS, "site"], **arguments)
    model = recalibrate(model, people, slope=True) if is_recalibrated else model
    expected, code = model.predict(people), link.encode(model)
    from_file, from_link = Model.from_json(model.to_json()).predict(people), link.decode(code).predict(people)
    np.testing.assert_array_equal(
        [from_file.risk, from_file.upper, from_link.risk], [expected.risk, expected.upper, expected.risk]
    )
    np.testing.assert_allclose(from_link.upper, expected.upper, atol=1e-4)
    assert len(code) < 1900


def test_a_file_holds_no_patient_values_and_does_not_grow_with_the_rows():
    table = synthetic.tutorial(rows=50_000)
    text = fit(table, "Diabetes", ["Age", "BMI", "Glucose_Level"]).to_json()
    assert len(text) < 2000
    assert not any(f"{value:.6f}"[:-1] in text for value in (table["BMI"].min(), table["BMI"].max(), table["BMI"][0]))


def edited(change):
    document = json.loads(FILE)
    change(document)
    return json.dumps(document)


def test_spacing_and_line_ends_are_not_edits():
    assert (
        Model.from_json(json.dumps(json.loads(FILE), indent=4).replace("\n", "\r\n").encode("utf-8-sig")).title
        == "Format 1"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE[:900], "cut short"),
        ("", "cut short"),
        (b"\x80\x04\x95", "not JSON"),
        ("[1]", "not a Logit Lab model"),
        ("[" * 100_000, "nested too deeply"),
        (FILE + " " * 10_000_000, "too large"),
        (edited(lambda d: d.update(version=2)), "newer Logit Lab"),
        (edited(lambda d: d.update(title="Approved")), "edited"),
        (edited(lambda d: d["weights"].__setitem__(1, 0.5)), "edited"),
        (edited(lambda d: d["weights"].pop()), "weights do not match"),
        (edited(lambda d: d["weights"].__setitem__(1, float("nan"))), "not a finite number"),
        (edited(lambda d: d["covariance"].pop()), "covariance does not match"),
        (edited(lambda d: d["covariance"][0].__setitem__(1, 9.0)), "not symmetric"),
        (edited(lambda d: d["covariance"][1].__setitem__(1, 1e-12)), "positive semi-definite"),
        (edited(lambda d: d["predictors"][3]["knots"].reverse()), "“glucose”"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_a_clear_error(text, message):
    with pytest.raises(InputError, match=message):
        Model.from_json(text)


def packed(text):
    compressor = zlib.compressobj(zdict=link.VOCABULARY)
    return base64.urlsafe_b64encode(compressor.compress(text.encode()) + compressor.flush()).decode()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (LINK[:-9], "cut short"),
        ("é!", "damaged"),
        (packed(" " * 5_000_000), "unpacks to more"),
        ("A" * 40_000, "too long"),
    ],
    ids=range(4),
)
def test_a_bad_link_gets_a_clear_error(code, message):
    with pytest.raises(InputError, match=message):
        link.decode(code)


def places(value):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield value, key
        yield from places(child) if key != "covariance" else ()


@pytest.mark.parametrize("junk", [None, "x", -1, 0, 1e300, 10**400, [], [[]], {}, True])
def test_any_field_of_a_link_may_be_junk(junk):
    """A link has no checksum that its sender could not remake, so it must either be refused or work."""
    document, refused = json.loads(FILE), 0
    for parent, key in list(places(document)):
        original, parent[key] = parent[key], junk
        try:
            model = link.decode(packed(json.dumps(document)))
        except InputError:
            refused += 1
        else:
            assert len(model.predict(model.typical).problem) == 1
        parent[key] = original
    assert refused > 50


@pytest.mark.parametrize(("name", "block"), [("nhanes_core", "spline"), ("nhanes_undiagnosed", "linear")])
def test_the_bundled_models_are_rs_and_the_scripts(name, block):
    model, expected = Model.from_json(bundled_model_files()[name]), reference(name)[block]
    assert model.coefficients()["estimate"] == pytest.approx([each["estimate"] for each in expected["coefficients"]])
    auc = evaluate(model, read_table(shared_file("data/nhanes_2017_2018.csv"))).auc
    assert auc == pytest.approx(expected["external"]["auc"]["estimate"])
    assert f"AUC {auc:.3f}" in model.about
    remade = Model.from_json(model_files(shared_file("data"))[name])
    assert (remade.predictors, remade.about) == (model.predictors, model.about)
