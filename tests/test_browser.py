"""A reader's visit to lesson 04, in real JupyterLab."""

import re
import tomllib

import pytest

from tests.lessons import LESSONS, ROOT


@pytest.mark.browser
def test_a_reader_runs_a_lesson_moves_a_slider_and_mends_an_answer():
    # Imported here, so that `make test` can collect this file without Playwright.
    from playwright.sync_api import expect

    from tools.browser import open_lab

    solutions = (ROOT / "notebooks/solutions/04.md").read_text(encoding="utf-8")
    solution = solutions.partition("## Exercise 4.1\n")[2].partition("\n## ")[0]
    right = "\n".join(re.findall(r"```python\n(.*?)```", solution, re.DOTALL))
    wrong_answers = (ROOT / "tests/wrong_answers/04.toml").read_text(encoding="utf-8")
    wrong = tomllib.loads(wrong_answers)["4.1"][0]

    with open_lab(LESSONS["04"]) as lab:
        lab.run_all()

        explorer = lab.cell("explore_threshold(")
        picture = explorer.locator("img.widget-image")
        picture.evaluate("image => image.decode()")
        address, pixels = picture.get_attribute("src"), picture.screenshot()
        sentence = explorer.get_by_role("status").text_content()
        explorer.locator(".noUi-handle").press("Home")
        expect(picture).not_to_have_attribute("src", address)
        picture.evaluate("image => image.decode()")
        assert picture.screenshot() != pixels
        assert "Recall is 100.0%" not in sentence
        expect(explorer.get_by_role("status")).to_contain_text("Recall is 100.0%")

        exercise = 'check("4.1"'
        expect(lab.cell(exercise)).to_contain_text("not attempted yet")
        reply = lab.rewrite_and_run(exercise, wrong["code"])
        expect(reply).to_contain_text("✗ Exercise 4.1")
        expect(reply).to_contain_text(wrong["told"])
        expect(lab.rewrite_and_run(exercise, right)).to_contain_text("✓ Exercise 4.1: correct")
