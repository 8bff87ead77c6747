from logitlab.ui import shell

shell.route()
