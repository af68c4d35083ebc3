"""Each lesson's time and peak memory beside the floor, and the cost of importing the package."""

import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .timing import best_time, print_table

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
STACK = """
import matplotlib.pyplot as plt, numpy, pandas, seaborn
import imblearn.pipeline, sklearn.linear_model, sklearn.metrics, sklearn.model_selection
"""
PEAK_MEMORY = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def run(sources: list[str]) -> tuple[float, float]:
    """Return the seconds from starting a kernel to stopping it, and its peak megabytes."""
    cells = [nbformat.v4.new_code_cell(source) for source in [*sources, PEAK_MEMORY]]
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=cells), resources={"metadata": {"path": str(NOTEBOOKS)}}
    )
    start = time.perf_counter()
    with open(os.devnull, "w") as kernel_log:
        notebook = client.execute(stderr=kernel_log)
    seconds = time.perf_counter() - start
    return seconds, int(notebook.cells[-1].outputs[0].text) * BYTES_PER_UNIT / 1e6


def time_lessons() -> None:
    floor, memory = min(run([STACK, "plt.plot([0, 1]); plt.show()"]) for _ in range(3))
    rows, ratios = [["floor", f"{floor:.1f} s", "1.0x", "", f"{memory:.0f} MB"]], []
    for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        seconds, memory = min(run(code) for _ in range(2))
        ratios.append(seconds / floor)
        limit = "15x" if path.name.startswith("12") else "6x"
        rows.append(
            [path.stem, f"{seconds:.1f} s", f"{ratios[-1]:.1f}x", limit, f"{memory:.0f} MB"]
        )
    rows.append(["median lesson", "", f"{statistics.median(ratios):.2f}x", "2x", ""])
    print_table("Lessons", ["lesson", "time", "ratio", "limit", "peak memory"], rows)


def time_imports() -> None:
    statements = {
        "the usual stack": STACK,
        "`import course_utils`": "import course_utils",
        "`from course_utils import evaluate`": "from course_utils import evaluate",
        "`from course_utils import review`": "from course_utils import review",
    }
    times = [
        best_time(partial(subprocess.run, [sys.executable, "-c", code], check=True))
        for code in statements.values()
    ]
    rows = [
        [name, f"{1000 * seconds:.0f} ms", f"{seconds / times[0]:.2f}x"]
        for name, seconds in zip(statements, times, strict=True)
    ]
    print_table("Imports", ["in a new interpreter", "time", "ratio to the stack"], rows)


def main() -> None:
    time_lessons()
    time_imports()


if __name__ == "__main__":
    main()
