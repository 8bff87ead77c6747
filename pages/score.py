from logitlab.ui.score import draw
from logitlab.ui.shell import enter

enter(draw)
