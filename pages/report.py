from logitlab.ui.report import draw
from logitlab.ui.shell import enter

enter(draw)
