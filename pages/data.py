from logitlab.ui.data import draw
from logitlab.ui.shell import enter

enter(draw)
