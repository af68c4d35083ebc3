"""Open JupyterLab on lesson 00. As a script, it serves the checkout that it is run from."""

import os
import sys
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"


def open_lab(root: Path, lesson: str, options: list[str]) -> None:
    """Serve `root` until the reader stops it. JupyterLab's token stays on."""
    from jupyterlab.labapp import LabApp  # slow to import, and copying alone does not need it

    # The kernel is this interpreter, even if the reader has a "python3" kernel of their own.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    settings = [f"--ServerApp.root_dir={root}", f"--LabApp.default_url=/lab/tree/{lesson}"]
    # In a container the only user is often root, which JupyterLab refuses unless told.
    LabApp.launch_instance([*settings, "--allow-root", *options])


if __name__ == "__main__":
    open_lab(Path.cwd(), f"notebooks/{FIRST_LESSON}", sys.argv[1:])
