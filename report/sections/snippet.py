"""Python that reproduces a study's fit. Users' text goes in through `repr`, so it is only ever a string."""

from logitlab.report.study import Study


def snippet(study: Study) -> str:
    arguments = study.recipe.arguments()
    outcome, predictors = arguments.pop("outcome"), arguments.pop("predictors")
    lines = [
        "from logitlab.core import fit, hold_out, split, synthetic",
        "from logitlab.data import load_cohort, read_table",
        "",
        f"table = {study.source.code}",
        *_holding_out(study),
        "model = fit(",
        "    table,",
        f"    outcome={outcome!r},",
        f"    predictors={list(predictors)!r},",
        *(f"    {name}={value!r}," for name, value in arguments.items()),
        ")",
    ]
    return "\n".join(lines)


def _holding_out(study: Study) -> list[str]:
    if study.hold_out:
        column, rule = study.hold_out
        return [f"table, test = hold_out(table, {column!r}, {rule!r})"]
    cluster = f", cluster={study.recipe.cluster!r}" if study.recipe.cluster else ""
    split = f"table, test = split(table, test_share={study.test_share}, seed={study.seed}{cluster})"
    return [split] if study.test_share else []
