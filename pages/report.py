from logitlab.ui import shell
from logitlab.ui.report import draw

shell.enter(draw)
