"""What a reader is told. conftest.py runs each exercise's solution and wrong answers."""

import numpy as np
import pandas as pd
import pytest

from course_utils import check, exercises, hint, solution
from tests import lessons

ALL = [name for lesson in lessons.LESSONS for name in lessons.exercises(lesson)]


@pytest.fixture
def reply(capsys):
    def to(name, answer):
        check(name, answer)
        return capsys.readouterr().out

    return to


@pytest.mark.parametrize("name", ALL)
def test_a_blank_is_not_attempted(name, reply):
    assert reply(name, ...) == f"Exercise {name}: not attempted yet.\n"


@pytest.mark.parametrize("name", ALL)
def test_nonsense_is_refused_without_raising(name, reply):
    for answer in (None, "no idea", {}, (None, None), [[1], 2, "x"], lambda *_: "x", np.ones(40)):
        assert reply(name, answer).startswith("✗")


@pytest.mark.parametrize("name", ALL)
def test_the_hint_is_separate_from_the_solution_and_its_reasoning(name, monkeypatch):
    shown = []
    monkeypatch.setattr(exercises, "display", lambda markdown: shown.append(markdown.data))
    hint(name)
    solution(name)
    nudge, worked = shown
    assert nudge and "check(" not in nudge
    assert f'check("{name}"' in worked and len(worked.split("```")[-1].split()) > 10


@pytest.mark.parametrize("answer", [0.9825, 0.982, 0.983, np.float32(0.9825), pd.Series([0.9825])])
def test_a_right_number_passes_in_any_form(answer, reply):
    assert reply("1.1", answer) == "✓ Exercise 1.1: correct.\n"


def test_a_percentage_is_recognised(reply):
    assert "percentage" in reply("1.1", 98.25)


def test_a_wrong_number_is_not_told_the_answer(reply):
    assert "too low" in (text := reply("1.1", 0.7)) and "98" not in text


def test_a_readers_exception_is_shown_as_theirs(reply):
    text = reply("2.2", lambda y_true, y_pred: 1 / 0)
    assert "Your function raised ZeroDivisionError" in text and len(text.splitlines()) == 2


def test_a_missing_return_is_named(reply):
    assert "return statement" in reply("2.2", lambda y_true, y_pred: None)


def test_a_function_that_changes_its_inputs_does_not_spoil_later_tries(reply):
    def destructive(y_true, y_pred):
        result = y_true[y_pred == 1].mean() if y_pred.any() else np.nan
        y_true[:], y_pred[:] = 0, 0
        return result

    assert reply("2.2", destructive).startswith("✓")
    assert "undefined" in reply("2.2", lambda t, p: t[p == 1].sum() / max(p.sum(), 1))


@pytest.mark.parametrize("name", ["1.9", "99.1", "one", "../README"])
def test_an_unknown_exercise_is_named(name):
    with pytest.raises(ValueError, match="There is no exercise"):
        check(name, 1)
