"""The one seed behind every random choice in the course."""

import os

_requested = os.environ.get("COURSE_SEED", "0").strip()
if not _requested.isdecimal() or int(_requested) >= 2**32:
    raise ValueError(f"COURSE_SEED must be a whole number below 2**32, not {_requested!r}.")

SEED = int(_requested)
