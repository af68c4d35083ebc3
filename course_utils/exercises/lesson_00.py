"""The answer key for lesson 00."""

from typing import Any

from .marking import expect_number


def exercise_1(answer: Any) -> None:
    expect_number(
        answer,
        2000 * 0.03,
        (600, "That is 30% of the town. Check the decimal point."),
        (1940, "That is the number who do not have the illness."),
    )
