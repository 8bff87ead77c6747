from logitlab.ui import shell
from logitlab.ui.compare import draw

shell.enter(draw)
