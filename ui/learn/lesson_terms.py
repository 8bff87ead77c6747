"""Choosing the one or two terms of the current model that the Learn page teaches with."""

import streamlit as st

from logitlab.core import InputError
from logitlab.core.model.predictors import Numeric
from logitlab.core.teaching.lesson import Lesson
from logitlab.report import words
from logitlab.report.blocks import Text
from logitlab.report.study import Study
from logitlab.ui.visit import cached
from logitlab.ui.widgets import (
    bind,
    measurements_first,
    show,
    titled,
)


def pick(study: Study) -> tuple[Lesson, list[str]]:
    model, term_titles = study.model, words.term_titles(study.model)
    places = {each: model.design.columns[each.name] for each in model.predictors}
    titles = {
        place: predictor.axis_title if isinstance(predictor, Numeric) else term_titles[place]
        for predictor in measurements_first(model)
        for place in (places[predictor][:1] if isinstance(predictor, Numeric) else places[predictor])
        if place in model.kept
    }
    if not titles:
        raise InputError("No predictor varies in these rows, so there is nothing to learn from.")
    chosen = list(titles)[:2]
    if len(titles) > 2:
        menu = titled("terms", {model.terms[place]: title for place, title in titles.items()})
        meaning = "One or two terms, so that everything can be drawn."
        terms = bind(
            st.multiselect,
            "Learn with",
            "learn.terms",
            menu["options"][:2],
            max_selections=2,
            width=520,
            help=meaning,
            **menu,
        )
        chosen = [model.terms.index(term) for term in terms]
    lesson = cached(Lesson.from_sample, study.sample, chosen)
    show(Text(f"Using {len(lesson.y):,} of the training rows. The event, y = 1, is {model.outcome.statement}.", "note"))
    return lesson, [titles[place] for place in chosen]
