"""The bundled tables. data/README.md gives their origin, terms, columns and caveats."""

from importlib.resources import files

import pandas as pd
from sklearn.model_selection import train_test_split

from .seed import SEED

HEART_FEATURES = ["age", "sex", "bmi", "systolic_bp", "total_cholesterol", "smoking", "diabetes"]


def _read(name: str) -> pd.DataFrame:
    with (files("course_utils.data") / f"{name}.csv.gz").open("rb") as file:
        return pd.read_csv(file, compression="gzip")


def load_heart() -> pd.DataFrame:
    """US survey adults. `heart_attack` is 1 for a self-reported past heart attack."""
    return _read("heart")


def load_diabetes_screen() -> pd.DataFrame:
    """People with no diabetes diagnosis. `high_hba1c` is 1 for a test in the diabetic range.

    The table includes teenagers; the lessons keep ages 20 and over.
    """
    return _read("diabetes_screen")


def load_loans() -> pd.DataFrame:
    """Lending Club loans from early 2016. `bad` is 1 for a loan that is late or in default."""
    return _read("loans")


def load_coupons() -> pd.DataFrame:
    """A row per household and week. `redeemed` is 1 if it used a campaign coupon that week.

    `spend_this_week` is known only once the week is over, so it is not a feature.
    """
    return _read("coupons")


def heart_development() -> tuple[pd.DataFrame, pd.Series]:
    """`(X, y)` for the 75% of the heart story (ages 20 to 69) on which all choices are made."""
    return _heart_part(test=False)


def heart_test() -> tuple[pd.DataFrame, pd.Series]:
    """`(X, y)` for the 25% of the heart story that stays shut until lesson 08."""
    return _heart_part(test=True)


def _heart_part(*, test: bool) -> tuple[pd.DataFrame, pd.Series]:
    people = load_heart().query("age < 70")
    development, held_out = train_test_split(
        people, test_size=0.25, stratify=people.heart_attack, random_state=SEED
    )
    part = held_out if test else development
    return part[HEART_FEATURES], part.heart_attack
