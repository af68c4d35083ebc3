"""The preprocessing step that every lesson's pipeline starts with."""

from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def make_preprocessor() -> ColumnTransformer:
    """Return an unfitted step that turns a mixed DataFrame into numbers.

    Numeric columns get their median in place of missing values and are standardised. Other
    columns are one-hot encoded, with "missing" as a category of its own. Past 50 categories the
    rarest share a column, so that a column of names cannot exhaust the memory.
    """
    numbers = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    )
    text = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=50, sparse_output=False
    )
    return ColumnTransformer(
        [
            ("numbers", numbers, make_column_selector(dtype_include="number")),
            ("text", text, make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    )
