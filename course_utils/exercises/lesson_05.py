"""Answer keys for lesson 05."""

from typing import Any

import numpy as np

from .marking import expect_choice, expect_function, expect_number, expect_parts
from .shared_models import out_of_fold


def exercise_1(answer: Any) -> None:
    expect_number(
        answer,
        1000 / (2 * 20),
        (980 / 20, "That is the ratio between the two classes' weights, not either weight."),
        (1000 / 20, "That gives the positives all of the total weight. There are two classes."),
        (1000 / (2 * 980), "That is the weight of a negative row."),
        tolerance=0.01,
    )


def exercise_2(answer: Any) -> None:
    expect_function(
        answer,
        lambda risk, w: w * risk / (w * risk + 1 - risk),
        [(0.2, 3), (0.03, 29), (0.4, 1), (0.5, 0.25), (0.0, 10), (1.0, 10)],
        (lambda risk, w: risk * w, "You multiplied the risk. It is the odds that are multiplied."),
        (
            lambda risk, w: np.divide(w * risk, 1 - risk),
            "Those are the odds. Turn them into a risk.",
        ),
    )


def exercise_3(answer: Any) -> None:
    threshold, recall, verdict = expect_parts(answer, "plain_threshold", "plain_recall", "verdict")
    y, plain = out_of_fold("diabetes")
    _, weighted = out_of_fold("diabetes", class_weight="balanced")
    fair = np.sort(plain)[-np.count_nonzero(weighted >= 0.5)]
    default = (0.5, "The plain model flags next to nobody at 0.5, so the workloads differ.")
    expect_number(threshold, fair, default, tolerance=0.0005, name="threshold")
    flagged = plain >= fair
    expect_number(
        recall,
        flagged[y == 1].mean(),
        (np.mean(plain[y == 1] >= 0.5), "That is the recall at 0.5, where few people are flagged."),
        (y[flagged].mean(), "That is precision: you divided by the number flagged."),
        tolerance=0.006,
        name="recall",
    )
    reason = "With the same number of alerts, how far apart are the two recalls?"
    expect_choice(verdict, "moved threshold", {"better ranking": reason})
