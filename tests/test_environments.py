"""The pip, conda and Binder routes install the same versions."""

import json
import re
import tomllib

from tests.lessons import LESSONS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def pins(text):
    """Read `name==1.2` and `name=1.2`. conda-forge calls the lean builds `name-base`."""
    found = re.findall(r"^[ -]*([\w-]+)==?([\d.]+)", text, re.MULTILINE)
    return {name.removesuffix("-base"): version for name, version in found}


def project_pins(*extras):
    optional = PROJECT["project"]["optional-dependencies"]
    wanted = PROJECT["project"]["dependencies"] + [
        pin for extra in extras for pin in optional[extra]
    ]
    pinned = pins("\n".join(wanted))
    assert len(pinned) == len(wanted), "pin every dependency with =="
    return pinned


def test_conda_has_the_pins_of_pyproject():
    assert pins((ROOT / "environment.yml").read_text()) == project_pins("test") | {"python": "3.12"}


def test_the_constraints_hold_the_pins_of_pyproject():
    constraints = pins((ROOT / "constraints.txt").read_text())
    assert project_pins("test", "dev").items() <= constraints.items()


def test_binder_has_a_copy_of_the_conda_environment():
    """Binder silently ignores the root file once there is a binder/ folder."""
    assert (ROOT / "binder/environment.yml").read_text() == (ROOT / "environment.yml").read_text()


def test_binder_opens_on_the_first_lesson():
    settings = json.loads((ROOT / "binder/jupyter_lab_config.json").read_text())
    assert settings["LabApp"]["default_url"] == f"/lab/tree/notebooks/{LESSONS['00'].name}"


def test_every_subpackage_ships():
    folders = [path.parent.relative_to(ROOT) for path in ROOT.glob("course_utils/**/__init__.py")]
    assert {".".join(f.parts) for f in folders} <= set(PROJECT["tool"]["setuptools"]["packages"])
