from logitlab.ui.compare import draw
from logitlab.ui.shell import enter

enter(draw)
