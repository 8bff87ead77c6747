"""Python that reproduces a study's fit. Users' text goes in through `repr`, so it is only ever a string."""

from logitlab.report.study import Study


def snippet(study: Study) -> str:
    arguments = study.recipe.arguments()
    outcome, predictors = arguments.pop("outcome"), arguments.pop("predictors")
    lines = [
        "from logitlab.core import fit, split, synthetic",
        "from logitlab.data import load_cohort, read_table",
        "",
        f"table = {study.source.code}",
        *(
            [f"table, test = split(table, test_share={study.test_share}, seed={study.seed})"]
            if study.test_share
            else []
        ),
        "model = fit(",
        "    table,",
        f"    outcome={outcome!r},",
        f"    predictors={list(predictors)!r},",
        *(f"    {name}={value!r}," for name, value in arguments.items()),
        ")",
    ]
    return "\n".join(lines)
