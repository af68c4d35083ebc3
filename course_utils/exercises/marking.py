"""The few ways in which an answer is compared with its key."""

import copy
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

Mistake = tuple[Any, str]  # what a typical error gives, and what to tell the reader


class NotAttempted(Exception):
    """The answer still holds the `...` that the exercise came with."""


class Incorrect(Exception):
    """The answer is wrong. The message says how, without giving the solution."""


def require_attempt(answer: object) -> None:
    parts = answer if isinstance(answer, tuple | list) else [answer]
    blanks = [part is ... for part in parts]
    if any(blanks):
        raise NotAttempted if all(blanks) else Incorrect("Part of the answer is still `...`.")


def is_close(answer: Any, key: Any, tolerance: float) -> bool:
    """Compare numbers, or any container of them, treating two NaNs as equal."""
    try:
        given, wanted = (np.asarray(value, dtype=float).squeeze() for value in (answer, key))
    except (TypeError, ValueError):
        return False
    same_shape = answer is not None and given.shape == wanted.shape
    return same_shape and np.allclose(given, wanted, rtol=0, atol=tolerance, equal_nan=True)


def as_number(answer: Any) -> float:
    """Return the answer as a float, or tell the reader that one number is wanted."""
    try:
        return float(np.asarray(answer).item())
    except (TypeError, ValueError):
        raise Incorrect(f"The answer is one number, and yours is {describe(answer)}.") from None


def expect_number(
    answer: Any, key: float, *mistakes: Mistake, tolerance: float = 0.001, name: str = "answer"
) -> None:
    """Accept a number within `tolerance` of the key, and name the mistake behind a wrong one."""
    number = as_number(answer)
    if is_close(number, key, tolerance):
        return
    for value, diagnosis in mistakes:
        if is_close(number, value, tolerance):
            raise Incorrect(diagnosis)
    if 0 < abs(key) <= 1 and is_close(number / 100, key, tolerance):
        raise Incorrect(f"Your {name} looks like a percentage. Give it as a share of 1.")
    if number and any(number == round(key, decimals) for decimals in (2, 3)):
        raise Incorrect(f"Your {name} is close. Give more decimals.")
    if np.isnan(number):
        raise Incorrect(f"Your {name} is NaN. Look for a missing value or a division by zero.")
    raise Incorrect(f"Your {name}, {number:g}, is too {'high' if number > key else 'low'}.")


def expect_choice(answer: Any, key: str, others: dict[str, str]) -> None:
    """Accept one of a few words or letters. `others` says why each of the rest is wrong."""
    reasons = {choice.lower(): reason for choice, reason in others.items()}
    chosen = str(answer).strip(" ().").lower()
    if chosen != key.lower():
        options = ", ".join(f'"{choice}"' for choice in sorted([key, *others]))
        raise Incorrect(reasons.get(chosen, f"Answer with one of {options}."))


def expect_parts(answer: Any, *names: str) -> Sequence[Any]:
    """Return the parts of an answer that has several."""
    if not isinstance(answer, tuple | list) or len(answer) != len(names):
        raise Incorrect(f"The answer has {len(names)} parts: ({', '.join(names)}).")
    return answer


def call(function: Any, *arguments: Any) -> Any:
    """Call the reader's function on copies of the arguments, and report its failure as theirs."""
    if not callable(function):
        raise Incorrect("Pass the function itself to check: its name, with no brackets after it.")
    try:
        result = function(*copy.deepcopy(arguments))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise Incorrect(
            f"Your function raised {type(error).__name__} ({reason}) when given "
            f"{_describe_all(arguments)}."
        ) from None
    require_attempt(result)
    if result is None:
        raise Incorrect("Your function returned None. Does it end with a return statement?")
    return result


def expect_function(
    function: Any,
    key: Callable[..., Any],
    cases: Iterable[tuple[Any, ...]],
    *mistakes: Mistake,
    tolerance: float = 1e-6,
) -> None:
    """Try the reader's function on every case. A mistake is a function that errs in a known way."""
    for case in cases:
        result = call(function, *case)
        if is_close(result, key(*case), tolerance):
            continue
        evidence = f"Given {_describe_all(case)}, your function returned {describe(result)}."
        for mistaken, diagnosis in mistakes:
            with np.errstate(all="ignore"):
                if is_close(result, mistaken(*case), tolerance):
                    raise Incorrect(f"{diagnosis}\n  {evidence}")
        raise Incorrect(f"{evidence} It should be {describe(key(*case))}.")


def describe(value: Any) -> str:
    """Write a value on one short line."""
    if np.ndim(getattr(value, "shape", 0)) and np.size(value) > 12:
        return f"{type(value).__name__} of shape {value.shape}"
    if isinstance(value, tuple):
        return f"({_describe_all(value)})"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, np.ndarray | np.generic):
        return str((value.round(4) if value.dtype.kind == "f" else value).tolist())
    return " ".join(reprlib.repr(value).split())


def _describe_all(values: Iterable[Any]) -> str:
    return ", ".join(map(describe, values))
