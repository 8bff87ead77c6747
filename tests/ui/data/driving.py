"""What the Data page's tests have in common."""

from tests.app import UPLOAD, plain, run, start, widget, workspace_of


def opened(table, *folds, **recipe):
    """The page on an upload, with these folds open and the recipe changed."""
    app = start("data", {"first": table}, {("views", fold): True for fold in folds}, **UPLOAD)
    workspace_of(app).describe(**recipe)
    return run(app)


def put(widgets, label, value):
    return run(widget(widgets, label).set_value(value))


def buttons_of(app):
    return [plain(button.label) for button in app.button]
