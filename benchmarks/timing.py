"""What every benchmark shares: one way to time a call and one way to print results."""

import timeit
from collections.abc import Callable, Sequence


def best_time(call: Callable[[], object], repeats: int = 3) -> float:
    """Return the seconds that the quickest of several calls took."""
    return min(timeit.repeat(call, number=1, repeat=repeats))


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
