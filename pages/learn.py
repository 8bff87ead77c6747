from logitlab.ui.learn import draw
from logitlab.ui.shell import enter

enter(draw)
