"""The examples of docs/own-problem.md, as one program."""

import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs/own-problem.md"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    with pytest.warns(UserWarning, match="used 1 of 2 rows"):
        exec("\n".join(examples), {"__name__": "__main__"})
