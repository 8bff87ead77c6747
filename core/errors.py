"""How core reports trouble."""


class InputError(ValueError):
    """The input cannot be used. The text names the cause and, where there is one, the remedy.

    Where the user can settle it by a choice, its one argument is a Message, so that a page can offer that choice.
    """


class FitWarning(UserWarning):
    """A finding that the user should know of, such as separation or rows left out."""
