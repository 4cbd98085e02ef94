"""The docs' examples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from paretonet.replication import recompute

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "figures/README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]


def run_examples(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "__main__"})


def test_the_examples_for_your_own_problem_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.warns(UserWarning, match="used 1 of 2 rows"):
        run_examples("docs/own-problem.md")


@pytest.mark.parametrize("page", ["README.md", "docs/design.md"])
def test_the_other_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", (ROOT / page).read_text("utf-8"))
    assert [link for link in links if not (ROOT / page).parent.joinpath(link).exists()] == []


@pytest.mark.parametrize(
    ("method", "problem", "notebook", "evaluations"),
    [
        ("A1", "zdt1", None, 22_000),
        ("B", "zdt6", None, 30_000),
        ("B", "zdt6", "33", 10_000),
        ("Relocation", "zdt6-kobayashi", None, 368),
    ],
)
def test_a_run_behind_a_figure_reopens_in_one_line(method, problem, notebook, evaluations):
    assert recompute(method, problem, 100_000, notebook, out=ROOT).evaluations == evaluations
