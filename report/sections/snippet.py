"""Python that reproduces a study's fit. Users' text goes in through `repr`, so it is only ever a string."""

import ast
from typing import Any

from logitlab.core.regression import Settings
from logitlab.core.table import Table, has_column
from logitlab.report.rare_levels import rare_values
from logitlab.report.study import Study

# Where each name that the code may call comes from.
MODULES = {
    "logitlab.core": (
        "Matching Model bootstrap cross_validate crude_odds_ratios evaluate fit hold_out minimum_sample_size "
        "odds_ratios predictor_tests recalibrate split synthetic"
    ),
    "logitlab.core.validation": "Evaluation compared leave_one_out on_own_rows",
    "logitlab.data": "load_cohort read_table",
    "logitlab.report.comparison": "learners_for",
    "logitlab.report.rare_levels": "rare_values",
}


def snippet(study: Study) -> str:
    """It leaves `table` (the training rows), `model` and, if there are any, the `test` rows."""
    return with_imports(fit_lines(study))


def fit_lines(study: Study, with_units: bool = False) -> list[str]:
    """Units change no figure, unless another file is converted to them."""
    is_given = study.source.code == "table"
    lines = ["# `table` is the table that this report was given." if is_given else f"table = {study.source.code}"]
    if not study.is_development:
        return [*lines, f"model = Model.from_link({study.model.to_link()!r})"]
    arguments, withheld = without_rare_values(_arguments(study, with_units), study.table, "table")
    lines += withheld
    if study.hold_out:
        lines.append(f"table, test = {call('hold_out', 'table', *map(repr, study.hold_out))}")
    elif study.test_share:
        parting = {"test_share": study.test_share, "seed": study.seed, "cluster": study.recipe.cluster}
        lines.append(f"table, test = {call('split', 'table', **parting)}")
    given = (f"    {name}={value!r}," for name, value in arguments.items())
    return [*lines, "model = fit(", "    table,", *given, ")"]


def call(function: str, *names: str, **arguments: Any) -> str:
    """An argument that is empty or zero is its default, and is left out."""
    keywords = (f"{name}={value!r}" for name, value in arguments.items() if value)
    return f"{function}({', '.join([*names, *keywords])})"


def with_imports(lines: list[str]) -> str:
    code = "\n".join(lines)
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    wanted = {module: [name for name in names.split() if name in used] for module, names in MODULES.items()}
    imports = [f"from {module} import {', '.join(names)}" for module, names in wanted.items() if names]
    return "\n".join([*imports, "", code])


class _Code(str):
    """An expression among values, written as it is."""

    def __repr__(self) -> str:
        return str(self)


def without_rare_values(arguments: dict[str, Any], table: Table, its_name: str) -> tuple[dict[str, Any], list[str]]:
    """A value that only a few rows have is looked up in the table, since it may be a name. Also gives those lines."""
    renames = {}
    lines: list[str] = []
    for name, levels in arguments.get("rename", {}).items():
        rare = rare_values(table, name) if has_column(table, name) else []
        variable = f"rare_{len(lines) + 1}"
        places = {value: _Code(f"{variable}[{place}]") for place, value in enumerate(rare)}
        if places.keys() & levels.keys():
            lines.append(f"{variable} = {call('rare_values', its_name, repr(name))}")
        renames[name] = {places.get(value, value): level for value, level in levels.items()}
    return arguments | ({"rename": renames} if renames else {}), lines


def _arguments(study: Study, with_units: bool) -> dict[str, Any]:
    """Those of `fit` that change the model."""
    recipe = study.model.procedure or study.recipe
    settings = recipe.settings
    is_random = recipe.imputations or recipe.penalty or settings.solver in ("sgd", "minibatch")
    matters = {
        "labels": False,
        "units": with_units,
        "event": recipe.non_event is not None or not study.model.outcome.is_plain,
        "learning_rate": settings.solver != "newton",
        "batch_size": settings.solver == "minibatch",
        "max_iter": settings.iterations != Settings(settings.solver).iterations,
        "random_state": is_random,
    }
    arguments = {"outcome": recipe.outcome, "predictors": list(recipe.predictors)} | recipe.arguments()
    return {name: value for name, value in arguments.items() if matters.get(name, True)}
