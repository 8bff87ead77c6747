from logitlab.ui.shell import route

route()
