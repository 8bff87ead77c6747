from logitlab.ui import shell
from logitlab.ui.evaluate import draw

shell.enter(draw)
