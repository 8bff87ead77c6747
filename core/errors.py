"""How core reports trouble."""


class InputError(ValueError):
    """The input cannot be used. The text names the cause and, where there is one, the remedy."""


class FitWarning(UserWarning):
    """A finding that the user should know of, such as separation or rows left out."""
