"""The Score page's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from logitlab.core import Model
from logitlab.core.model import Matching
from logitlab.ui.state.files import BATCH, about_file
from logitlab.ui.state.limits import Between
from logitlab.ui.state.schema import PRIVATE

LINKED = "link"


@dataclass(frozen=True)
class ScoreChoices:
    origin: str = "current"  # which model is in use
    opened: Model | None = None  # from a file
    link: str | None = None  # a model, as a link carries it
    threshold: Annotated[int, Between(1, 99)] = 20  # percent
    titles: Mapping[str, str] = field(default_factory=dict)  # origin -> the name that it is shared under
    descriptions: Mapping[str, str] = field(default_factory=dict)
    matching: Matching = field(default_factory=Matching, metadata=about_file(BATCH))
    forms: Mapping[str, Any] = field(default_factory=dict, metadata=PRIVATE)
    linked_patient: str | None = field(default=None, metadata=PRIVATE)

    @property
    def is_standalone(self) -> bool:
        """Whether the page is shown without the laboratory's navigation."""
        return False

    def address(self) -> dict[str, str]:
        """The parameters that the address bar keeps. Never a patient's values."""
        return {"model": self.link} if self.origin == LINKED and self.link is not None else {}

    def with_address(self, query: Mapping[str, str]) -> "ScoreChoices":
        """After opening an address with these parameters."""
        if "model" not in query:
            return self
        return replace(self, origin=LINKED, link=query["model"], linked_patient=query.get("patient"), forms={})
