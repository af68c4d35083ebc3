"""Generated labels and scores, shared by the property-based tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


@st.composite
def scored_rows(draw, models=1, per_class=1):
    """Labels with both classes, then each model's scores, drawn from a small pool so they tie."""
    extra = draw(st.lists(st.booleans(), max_size=30))
    y = np.array(draw(st.permutations([True, False] * per_class + extra)))
    pool = draw(st.lists(st.floats(0, 1), min_size=1, max_size=8))
    column = st.lists(st.sampled_from(pool), min_size=len(y), max_size=len(y))
    return y, *(np.array(draw(column)) for _ in range(models))
