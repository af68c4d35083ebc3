"""After nbval has run a lesson, try its exercises in the same kernel, as a reader would."""

import os
import re
import tomllib
from pathlib import Path

import pytest
from nbval.plugin import IPyNbFile

from tests.lessons import LESSONS, exercises

# Two lessons run at once, so each keeps to one core.
os.environ.setdefault("OMP_NUM_THREADS", "1")


class Attempt(pytest.Item):
    """One answer to one exercise, and the words that the reader should get back."""

    def __init__(self, *, code, expected, **kwargs):
        super().__init__(**kwargs)
        self.code, self.expected = code, expected

    def run(self, code):
        messages = []
        self.parent.kernel.kc.execute_interactive(code, output_hook=messages.append, timeout=300)
        contents = [message["content"] for message in messages]
        problems = [c for c in contents if "ename" in c or c.get("name") == "stderr"]
        assert not problems, f"{code}\n{problems}"
        return "".join(
            c.get("text") or c.get("data", {}).get("text/markdown", "") for c in contents
        )

    def runtest(self):
        reply = self.run(self.code)
        assert all(words in reply for words in self.expected), f"{self.code}\ngot: {reply}"

    def repr_failure(self, excinfo):
        return str(excinfo.value)

    def reportinfo(self):
        return self.path, 0, self.name


class WorkedSolution(Attempt):
    """The code that `solution(...)` shows to the reader."""

    def runtest(self):
        self.code = "\n".join(re.findall(r"```python\n(.*?)```", self.run(self.code), re.DOTALL))
        super().runtest()


def attempts(notebook):
    lesson = notebook.path.name[:2]
    page = Path(__file__).parent / "tests" / "wrong_answers" / f"{lesson}.toml"
    for name in exercises(lesson):
        yield WorkedSolution.from_parent(
            notebook,
            name=f"solution {name}",
            code=f"solution({name!r})",
            expected=[f"✓ Exercise {name}: correct"],
        )
        for count, wrong in enumerate(tomllib.loads(page.read_text(encoding="utf-8"))[name], 1):
            yield Attempt.from_parent(
                notebook,
                name=f"wrong answer {count} to {name}",
                code=wrong["code"],
                expected=[f"✗ Exercise {name}", wrong["told"]],
            )


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and collector.path in LESSONS.values():
        report.result.extend(attempts(collector))
    return report
