import re

import course_utils
from tests.lessons import ROOT

REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def test_every_public_name_loads_and_is_documented():
    names = course_utils.__all__
    assert all(getattr(course_utils, name) is not None for name in names)
    assert [name for name in names if not re.search(rf"`{name}\b", REFERENCE)] == []


def test_the_example_runs():
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", REFERENCE, re.DOTALL)[1], namespace)
    assert namespace["report"].fn == 0
