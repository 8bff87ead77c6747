from logitlab.ui.navigation import route

route()
