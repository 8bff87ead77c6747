from logitlab.ui.evaluate import draw
from logitlab.ui.shell import enter

enter(draw)
