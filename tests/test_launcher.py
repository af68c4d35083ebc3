"""`python -m course_utils FOLDER`, from the checkout and from an installed wheel."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

from tests.lessons import LESSONS, ROOT, broken_links


def copy_to(folder, python=sys.executable):
    command = [python, "-m", "course_utils", folder, "--no-launch"]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder.parent)


def assert_whole_course(folder):
    assert sorted(path.name for path in folder.glob("*.ipynb")) == [
        p.name for p in LESSONS.values()
    ]
    assert broken_links([*folder.glob("*.ipynb"), *folder.rglob("*.md")]) == []


def test_the_copy_has_every_lesson_with_working_links(tmp_path):
    assert copy_to(tmp_path / "my course").returncode == 0
    assert_whole_course(tmp_path / "my course")


def test_a_second_copy_keeps_the_readers_work_and_restores_what_is_missing(tmp_path):
    copy_to(tmp_path)
    changed, deleted = tmp_path / LESSONS["01"].name, tmp_path / LESSONS["02"].name
    changed.write_text("my answers")
    deleted.unlink()
    report = copy_to(tmp_path).stdout
    assert changed.read_text() == "my answers" and deleted.exists()
    assert f"Kept your {changed.name}" in report and report.count("Kept") == 1


def test_a_file_in_place_of_the_folder_is_a_clear_error(tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    result = copy_to(notes)
    assert "cannot copy the lessons" in result.stderr and "Traceback" not in result.stderr
    assert notes.read_text() == "mine"


def test_jupyterlab_opens_on_the_first_lesson_behind_a_token(tmp_path):
    (tmp_path / "jupyter_lab_config.json").write_text(
        json.dumps({"LabApp": {"open_browser": False, "extension_manager": "readonly"}})
    )
    private = {name: str(tmp_path) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR")}
    command = [sys.executable, "-m", "course_utils", tmp_path / "course"]
    with subprocess.Popen(command, env=os.environ | private, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                if server.poll() is not None or list(tmp_path.glob("jpserver-*.html")):
                    break
                time.sleep(0.1)
            (details,) = [json.loads(path.read_text()) for path in tmp_path.glob("jpserver-*.json")]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            lesson = f"{details['url']}api/contents/{LESSONS['00'].name}"
            with fetch(f"{lesson}?token={details['token']}", timeout=60) as response:
                assert json.load(response)["type"] == "notebook"
            with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
                fetch(lesson, timeout=60)
            refusal.value.close()
            assert (
                f"/lab/tree/{LESSONS['00'].name}" in next(tmp_path.glob("*-open.html")).read_text()
            )
        finally:
            server.terminate()


@pytest.mark.install
def test_every_lesson_runs_from_a_wheel_in_a_clean_environment(tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
        return result.stdout

    # A copy, so that leftovers in the checkout cannot stand in for files that the wheel lacks.
    leftovers = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, tmp_path / "source", ignore=leftovers)
    python = tmp_path / "clean" / "bin" / "python"
    run(sys.executable, "-m", "venv", "clean")
    run(python, "-m", "pip", "wheel", "--no-deps", "./source")
    shutil.rmtree(tmp_path / "source")
    (wheel,) = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "install", "-c", ROOT / "constraints.txt", f"{wheel}[test]")

    assert copy_to(tmp_path / "course", python).returncode == 0
    assert_whole_course(tmp_path / "course")
    nbval = ["--nbval", "--nbval-current-env", "-n", "2", "--dist", "loadscope"]
    assert " passed" in run(python, "-m", "pytest", *nbval, "course")
    assert "Markdown" in run(python, "-c", "import course_utils; course_utils.solution('1.1')")
