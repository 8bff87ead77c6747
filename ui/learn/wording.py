"""Sentences that several steps need, each computed from what it describes."""

from logitlab.core import plural
from logitlab.core.teaching import Lesson, Path


def least_loss(lesson: Lesson) -> str:
    if lesson.least_loss is None:
        return "These rows are separated, so no loss is the least: larger weights can always lower it."
    return f"The least possible is {lesson.least_loss:.4f}."


def course(path: Path) -> str:
    """What the loss curve of a run looks like."""
    steps, rises, last = len(path.losses) - 1, path.rises(), path.losses[-1]
    if path.zigzags:
        return f"The loss zigzags: it rises at {rises} of {steps} steps, and ends at {last:.4f}."
    if rises:
        return f"The loss overshoots, rising at {plural(rises, 'step')} of {steps}, and ends at {last:.4f}."
    if f"{last:.4f}" == f"{path.losses[0]:.4f}":
        return f"After {steps} steps the loss is still {last:.4f}."
    return f"The loss {'falls' if last < path.losses[0] else 'creeps up'} to {last:.4f} in {steps} steps."
