from logitlab.ui.shell import enter
from logitlab.ui.train import draw

enter(draw)
