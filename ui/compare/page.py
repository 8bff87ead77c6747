"""The Compare page."""

from logitlab.ui import shell
from logitlab.ui.compare import scikit_learn


def draw() -> None:
    shell.heading("Compare")
    study = shell.study()
    shell.flag(study)
    scikit_learn.draw(study)
