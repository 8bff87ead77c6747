"""No export identifies a patient: nothing is said of a group so small that its figures are its members' own."""

from logitlab.core.table import SMALLEST_GROUP

TOO_FEW = f"<{SMALLEST_GROUP}"


def is_small(count: float) -> bool:
    return 0 < count < SMALLEST_GROUP


def count_of(count: int) -> str:
    return TOO_FEW if is_small(count) else f"{count:,}"
