"""Answer keys for lesson 10."""

from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from .marking import Incorrect, call, expect_function, expect_number
from .shared_models import SCORE_CASES, table


def exercise_1(answer: Any) -> None:
    odds = 4 * 2 / 98
    expect_number(
        answer,
        odds / (1 + odds),
        (odds, "Those are the odds. Turn them into a probability."),
        (0.8 * 0.02 / 0.5, "You scaled the risk. It is the odds that scale."),
        (0.08 / 1.08, "The prior odds are 2 to 98, not 2 to 100."),
        (0.8 * 0.02, "You multiplied two probabilities. Work with odds."),
        tolerance=0.0006,
    )


def exercise_2(answer: Any) -> None:
    def skill(labels: Any, risk: Any, guess: float) -> float:
        baseline = np.mean((guess - labels) ** 2)
        return 1 - np.mean((risk - labels) ** 2) / baseline if baseline else np.nan

    expect_function(
        answer,
        lambda t, r: skill(t, r, t.mean()),
        [*SCORE_CASES, (np.array([0, 0]), np.array([0.1, 0.2]))],
        (lambda t, r: skill(t, r, 0.5), "Your baseline tells everyone 0.5, not the prevalence."),
        (lambda t, r: skill(t, r, 0), "Your baseline tells everyone 0, not the prevalence."),
        (lambda t, r: 1 - skill(t, r, t.mean()), "That is the share that remains, not removed."),
    )


def exercise_3(answer: Any) -> None:
    if not hasattr(answer, "get_params") or not is_classifier(answer):
        raise Incorrect("The answer is a scikit-learn model, such as a pipeline.")
    parts = [answer, *answer.get_params().values()]
    if not any(type(part).__name__ == "RandomUnderSampler" for part in parts):
        raise Incorrect("Keep the undersampler: the aim is to repair the model that uses it.")
    X, y = table("loans")
    mean_risk = call(
        lambda X, y: clone(answer).fit(X, y).predict_proba(X)[:, 1].mean(),
        X[["int_rate", "inq_last_6mths"]],
        y,
    )
    if abs(mean_risk - y.mean()) > 0.01:
        raise Incorrect(
            f"Its mean risk is {mean_risk:.0%}, and {y.mean():.0%} of loans are bad. "
            "Is the calibrator learning from balanced rows?"
        )
