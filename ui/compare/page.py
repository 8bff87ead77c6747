"""The Compare page."""

from logitlab.ui import shell
from logitlab.ui.compare import scikit_learn, several
from logitlab.ui.widgets import open_tab

TABS = {"With scikit-learn": scikit_learn.draw, "With other models": several.draw}


def draw() -> None:
    shell.heading("Compare")
    study = shell.study()
    shell.flag(study)
    with open_tab("compare_tab", list(TABS)) as tab:
        TABS[tab](study)
