"""Steps that the Score page's tests share."""

from urllib.parse import parse_qsl, urlsplit

from tests.app import go, run, start, widget, workspace_of


def scoring(model, **files):
    app = start("score", files)
    return use(app, model)


def use(app, model):
    for path, value in {"origin": "file", "opened": model, "opened_name": "model.json"}.items():
        workspace_of(app).choose(f"score.{path}", value)
    return run(app)


def enter(app, **values):
    for label, value in values.items():
        run(
            widget([*app.number_input, *app.segmented_control, *app.selectbox, *app.date_input], label).set_value(value)
        )
    return app


def choose_unit(app, title, unit):
    return run(widget(app.selectbox, f"Unit of {title}").select(unit))


def card_for(model, patient):
    scores = model.predict(patient)
    interval = f"95% interval {scores.lower[0]:.1%} to {scores.upper[0]:.1%}" if model.uncertainty else "no interval"
    return f"{scores.risk[0]:.1%} {interval}"


def shared_query(app, with_patient=False):
    go(app, "score", "Share")
    if with_patient:
        run(widget(app.checkbox, "Put this patient").check())
    return dict(parse_qsl(urlsplit(app.code[0].value).query))
