from logitlab.ui import shell
from logitlab.ui.train import draw

shell.enter(draw)
