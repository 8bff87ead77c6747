from logitlab.ui import shell
from logitlab.ui.score import draw

shell.enter(draw)
