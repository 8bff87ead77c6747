from logitlab.ui import shell
from logitlab.ui.data import draw

shell.enter(draw)
