"""Copy the lessons into a folder and open JupyterLab on the first one."""

import argparse
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from .lab import FIRST_LESSON, open_lab

# What to copy from each package, where it goes, and how its links change: in the copy the lessons
# are at the top, with docs/ and data/ below them.
LAYOUT = [
    ("notebooks", "[0-9][0-9]_*.ipynb", "", ("](../", "](")),
    ("notebooks", "solutions/*.md", "solutions", ("", "")),
    ("notebooks", "examples/*.csv", "examples", ("", "")),
    ("docs", "*.md", "docs", ("](../notebooks/", "](../")),
    ("data", "README.md", "data", ("](../notebooks/", "](../")),
]


def course_files() -> Iterator[tuple[Path, bytes]]:
    for package, pattern, folder, (old_link, new_link) in LAYOUT:
        for source in sorted(Path(str(files(f"course_utils.{package}"))).glob(pattern)):
            content = source.read_bytes().replace(old_link.encode(), new_link.encode())
            yield Path(folder, source.name), content


def copy_course(folder: Path) -> None:
    """Add the files that are missing. A file that is already there is never written to."""
    copied = 0
    for name, content in course_files():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            copied += 1
        except FileExistsError:
            if not target.is_file() or target.read_bytes() != content:
                print(f"Kept your {name}. For a fresh copy, rename it and run this again.")
    print(f"Copied {copied} files to {folder}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m course_utils", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put the lessons; made if missing")
    parser.add_argument("--no-launch", action="store_true", help="only copy")
    args = parser.parse_args()
    folder = args.folder.expanduser().resolve()
    try:
        copy_course(folder)
    except OSError as error:
        parser.error(f"cannot copy the lessons to {folder}: {error}")
    if not args.no_launch:
        open_lab(folder, FIRST_LESSON, [])


if __name__ == "__main__":
    main()
