"""A project with two tiny notebooks, which stands in for the real ones."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat

CATALOGUE = """
[limits]
runs = { min = 2 }
problems = { choices = ["zdt1", "zdt2"] }

[01_curves]
group = "figures"
makes = "A figure and a table"
results = ["curves"]
full = { runs = 30, problems = ["zdt1"], rate = 0.5, sizes = [8, 12], fail = false }
quick = { runs = 2 }
limits = { rate = { above = 0, max = 1 } }

[02_verdicts]
group = "studies"
makes = "The claims"
reads = ["curves"]
"""
CONTROLS = 'profile = "full"\njobs = 0\nout = ""\nfresh = False\nscheduler = ""'
CURVES = [
    f'runs = 30\nproblems = ["zdt1"]\nrate = 0.5\nsizes = [8, 12]\nfail = False\n{CONTROLS}',
    'from paretonet.replication import Study\nstudy = Study("01_curves", globals())',
    """
import matplotlib.pyplot as plt
import paretonet as pn
from paretonet.replication.measures import by_generation
methods = {f"N = {size}": pn.NSGA2(population=size, generations=6) for size in sizes}
curves = study.run(problems, methods, range(runs), by_generation)
study.results("curves", curves[curves["evaluations"] > 12].assign(rate=rate))
means = curves.groupby("method")[["evaluations"]].mean()
figure, axes = plt.subplots()
axes.plot(means["evaluations"] * rate)
study.figure("gaspar_cunha/fig10", figure, "Means, at 100% of ΔC.", means)
study.table("beyond/means", means, "The means.")
""",
    'assert not fail, "asked to fail"',
    "study.finish()",
]
VERDICTS = [
    CONTROLS,
    'from paretonet.replication import Study\nstudy = Study("02_verdicts", globals())',
    """
import pandas as pd
row = dict.fromkeys(["id", "paper", "where", "published", "ours", "low", "high"], 1)
row |= {"claim": "It rises", "verdict": "reproduced", "figure": "gaspar_cunha/fig10"}
study.claims(pd.DataFrame([row | {"runs": study.load("curves")["seed"].nunique()}]))
study.finish()
""",
]


def make_project(folder: Path) -> Path:
    (folder / "notebooks").mkdir(parents=True)
    (folder / "notebooks/catalogue.toml").write_text(CATALOGUE)
    for name, sources in {"01_curves": CURVES, "02_verdicts": VERDICTS}.items():
        cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
        cells[0].metadata.tags = ["parameters"]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"notebooks/{name}.ipynb")
    return folder


def python(folder: Path, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def contents(folder: Path) -> dict[str, bytes]:
    paths = [*(folder / "figures").rglob("*"), *(folder / "data").rglob("*")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
