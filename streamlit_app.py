from ui.navigation import route

route()
