from logitlab.ui import shell
from logitlab.ui.home import draw

shell.enter(draw)
