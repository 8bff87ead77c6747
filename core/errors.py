"""How core reports trouble."""


class InputError(ValueError):
    """The input cannot be used. The text names the cause and, where there is one, the remedy."""


class FitWarning(UserWarning):
    """A finding about a fit that its user should know, such as separation or a redundant column."""


def listed(items: list[str], most: int = 8) -> str:
    """Join items as a sentence would, cutting a long list short."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names])
