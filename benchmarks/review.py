"""A file becomes a saved review: how long it takes, and how often a sound model is alarmed."""

import csv
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from course_utils import load_csv, review

from .timing import best_time, print_table

RUNS = 200


def simulate(rows: int, prevalence: float, gap: float, groups: int, seed: int) -> pd.DataFrame:
    """Return labels, their true risks as scores, and groups that have no bearing on either."""
    rng = np.random.default_rng(seed)
    label = rng.random(rows) < prevalence
    score = expit(logit(prevalence) + gap * rng.normal(gap * label) - gap**2 / 2)
    group = rng.integers(groups, size=rows)
    return pd.DataFrame({"label": label.astype(int), "score": score, "group": group})


def save_review(table: pd.DataFrame, page: Path) -> None:
    label, groups = table["label"], table.get("group")
    pos_label = "bad" if label.dtype == "str" else None
    review(label, table["score"], pos_label=pos_label, groups=groups).save(page)


def file_to_page(file: Path, page: Path) -> None:
    save_review(load_csv(file, label="label"), page)


def time_files(folder: Path) -> None:
    file, page = folder / "predictions.csv", folder / "review.html"
    table = simulate(1_000_000, 0.03, 1.5, 12, seed=0)
    worded = table.assign(
        label=table["label"].map({0: "good", 1: "bad"}), group="région " + table["group"].map(str)
    )
    forms = {
        "labels and scores": partial(table[["label", "score"]].to_csv, index=False),
        "with ids, text labels and text groups": partial(worded.to_csv, index_label="id"),
        "the same, semicolons and decimal commas": partial(worded.to_csv, sep=";", decimal=","),
        "the same, with text in quotes": partial(worded.to_csv, quoting=csv.QUOTE_NONNUMERIC),
        "the same, with an empty row": partial(
            worded.reindex([-1, *worded.index]).to_csv, index=False
        ),
        "the same, with a comma in each group's name": partial(
            worded.assign(group=worded["group"] + ", nord").to_csv, index_label="id"
        ),
    }
    small = best_time(partial(save_review, table.head(1_000), page))
    rows = []
    for name, write in forms.items():
        write(file)
        dialect = {key: write.keywords[key] for key in ("sep", "decimal") if key in write.keywords}
        baseline = best_time(partial(pd.read_csv, file, **dialect)) + small
        ours = best_time(partial(file_to_page, file, page))
        what = f"{name} ({page.stat().st_size / 1000:.0f} kB page)"
        times = [f"{ours:.2f} s", f"{baseline:.2f} s", f"{ours / baseline:.1f}x"]
        rows.append([what, "1,000,000", *times, "at most 3x"])
    header = ["file to saved page", "rows", "ours", "read_csv + small review", "ratio", "target"]
    print_table("Review", header, rows)


def count_alarms() -> None:
    rows = []
    for size, prevalence, gap, groups in [
        (2_000, 0.03, 1.0, 2),
        (2_000, 0.03, 2.5, 2),
        (5_000, 0.03, 1.5, 10),
        (2_000, 0.3, 1.0, 10),
        (50_000, 0.002, 1.5, 10),
        (50_000, 0.05, 1.5, 200),
    ]:
        tables = (simulate(size, prevalence, gap, groups, seed) for seed in range(RUNS))
        alarmed = sum(
            bool(review(t["label"], t["score"], threshold=prevalence, groups=t["group"]).findings)
            for t in tables
        )
        rows.append([f"{size:,}", f"{prevalence:.1%}", gap, groups, f"{alarmed} of {RUNS}"])
    header = ["rows", "prevalence", "gap between classes (SD)", "groups", "runs with any finding"]
    print_table("Findings on a calibrated model, with the prevalence as threshold", header, rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_files(Path(folder))
    count_alarms()


if __name__ == "__main__":
    main()
