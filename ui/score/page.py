"""The Score page."""

from logitlab.ui import shell
from logitlab.ui.score import calculator, chooser


def draw() -> None:
    shell.heading("Score", with_status=False)

    if model := chooser.pick():
        calculator.draw(model)
