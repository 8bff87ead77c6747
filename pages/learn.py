from logitlab.ui import shell
from logitlab.ui.learn import draw

shell.enter(draw)
