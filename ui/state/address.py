"""The part of a project that an address holds: the experiment, and a linked model. Nothing from an upload."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from logitlab.core import InputError
from logitlab.ui.state import schema
from logitlab.ui.state.limits import Between, OneOf
from logitlab.ui.state.paths import Path, value_at
from logitlab.ui.state.project import Analysis, Project
from logitlab.ui.state.simulation import Simulation, coefficient_range
from logitlab.ui.state.sources import PRESETS, REALISTIC, SOURCES, TUTORIAL, UPLOAD, starting_recipe
from logitlab.ui.state.train_choices import HoldOut, TrainChoices

DAMAGED = "The link is damaged or cut short, so this may not be the sender's model. Ask them for it again."


class Parameter(NamedTuple):
    key: str
    path: Path
    default: Any
    limits: OneOf | Between | None  # None for a switch

    def write(self, value: Any) -> str:
        return self.limits.label(value) if isinstance(self.limits, OneOf) else str(value).lower()

    def read(self, text: str) -> Any:
        """None if the text is not a valid choice."""
        if isinstance(self.limits, Between):
            try:
                number = type(self.default)(text)
            except ValueError:
                return None
            return number if number in self.limits else None
        if self.limits:
            return {label.replace(",", ""): value for label, value in self.limits.options.items()}.get(
                text.replace(",", "")
            )
        return {"true": True, "false": False}.get(text.lower())


def address_of(project: Project) -> dict[str, str]:
    return experiment_of(project) | project.score.address()


def experiment_of(project: Project) -> dict[str, str]:
    query = {} if project.source == REALISTIC else {"data": project.source}
    for parameter in _parameters(project.source):
        if (value := value_at(project, parameter.path)) not in (None, parameter.default):
            query[parameter.key] = parameter.write(value)
    if project.source != UPLOAD:
        usual, now = starting_recipe(project.source).arguments(), project.recipe.arguments()
        described = {
            "recipe": {name: now.get(name) for name in usual | now if now.get(name) != usual.get(name)},
            "hold_out": schema.to_json(project.train.hold_out),
        }
        query |= {key: json.dumps(value, separators=(",", ":")) for key, value in described.items() if value}
    return query


def with_address(project: Project, query: Mapping[str, str]) -> tuple[Project, list[str]]:
    """The project after opening an address, and what the visitor should be told."""
    project = replace(project, score=project.score.with_address(query))
    # Some mail programs leave each & written as &amp;
    query = {key.removeprefix("amp;"): text for key, text in query.items()}
    source = query["data"] if query.get("data") in SOURCES else REALISTIC
    parameters = [each for each in _parameters(source) if each.key in query]
    if not parameters and not query.keys() & {"data", "recipe", "hold_out"}:
        return project, []
    project = project.with_source(source)
    if source != UPLOAD:
        start = Analysis.starting(source)
        project = replace(project, recipe=start.recipe, train=start.train, simulation=Simulation())
    notices = []
    for parameter in parameters:
        value = parameter.read(query[parameter.key])
        if value is None and query[parameter.key] != parameter.write(parameter.default):
            notices.append(
                f"The address gives “{parameter.key}” a value that it cannot have, so the usual one is used."
            )
        project = project.with_choice(parameter.path, parameter.default if value is None else value)
    try:
        return project if source == UPLOAD else _described(project, query), notices
    except (InputError, ValueError, TypeError, RecursionError):
        return project, [DAMAGED]


def limits_of(choices: type, name: str) -> Any:
    """What the annotation of a field allows, or None."""
    return next(
        (each for each in get_args(schema.annotations(choices)[name]) if isinstance(each, OneOf | Between)), None
    )


def _described(project: Project, query: Mapping[str, str]) -> Project:
    recipe = project.recipe.changed(**json.loads(query.get("recipe", "{}")))
    hold_out = schema.from_json(HoldOut | None, json.loads(query.get("hold_out", "null")), "hold_out")
    return project.with_choice("recipe", recipe).with_choice("train.hold_out", hold_out)


def _parameters(source: str) -> Iterator[Parameter]:
    """Addresses that are already out in the world use these keys."""
    if source in PRESETS:
        for key, name in {
            "rows": "rows",
            "data_seed": "seed",
            "prevalence": "prevalence",
            "overlap": "overlap",
        }.items():
            yield Parameter(key, f"simulation.{name}", getattr(Simulation, name), limits_of(Simulation, name))
        for term, usual in PRESETS[source].items():
            key = f"{source}_{term}".lower().replace(" ", "_").replace("=", "_")
            yield Parameter(key, ("simulation.coefficients", source, term), usual, coefficient_range(source, term))
    keys = {"solver": "solver" if source in PRESETS else "real_solver"}
    keys |= {"rate": "tutorial_rate", "iterations": "tutorial_iterations"} if source == TUTORIAL else {}
    keys |= {"test": "upload_test"} if source == UPLOAD else {}
    for name, default in vars(TrainChoices.starting(source)).items():
        if name != "hold_out":
            yield Parameter(keys.get(name, name), f"train.{name}", default, limits_of(TrainChoices, name))
