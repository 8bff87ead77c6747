from logitlab.ui.home import draw
from logitlab.ui.shell import enter

enter(draw)
