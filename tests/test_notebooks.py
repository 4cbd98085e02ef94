"""Every real notebook, run at quick size."""

import ast
import json
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

from paretonet.replication.notebooks import CONTROLS, catalogue

NOTEBOOKS = catalogue()
PAPERS = {"gaspar_cunha": (17, 3), "kobayashi": (10, 5)}  # how many figures and tables each has
SCHEMATICS = {"gaspar_cunha": (1, 2, 3, 4), "kobayashi": (1, 2, 5, 6)}


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    command = ["-m", "paretonet.cli", "reproduce", "--all", "--profile", "quick", "--out", folder]
    print(subprocess.run([sys.executable, *command], capture_output=True, text=True).stdout)
    return folder


def test_the_catalogue_lists_every_notebook():
    folder = next(iter(NOTEBOOKS.values())).path.parent
    assert sorted(path.stem for path in folder.glob("*.ipynb")) == list(NOTEBOOKS)
    assert {notebook.group for notebook in NOTEBOOKS.values()} <= {"figures", "studies"}


def test_results_have_one_maker_which_runs_whenever_their_readers_do():
    makers = {name: notebook for notebook in NOTEBOOKS.values() for name in notebook.results}
    assert len(makers) == sum(len(notebook.results) for notebook in NOTEBOOKS.values())
    for notebook in NOTEBOOKS.values():
        assert {makers[name].group for name in notebook.reads} <= {"figures", notebook.group}, notebook.name


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_parameters_cell_holds_the_citable_values(name):
    cells = nbformat.read(NOTEBOOKS[name].path, as_version=4).cells
    (cell,) = (cell for cell in cells if "parameters" in cell.metadata.get("tags", []))
    values = {line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(cell.source).body}
    assert NOTEBOOKS[name].checked(values) == NOTEBOOKS[name].full | CONTROLS


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_to_its_end_without_warnings(quick, name):
    cells = nbformat.read(quick / f"build/executed/{name}.ipynb", as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert name in json.loads((quick / "figures/manifest.json").read_bytes())["notebooks"]


@pytest.mark.parametrize("paper", PAPERS)
def test_every_figure_and_table_of_a_paper_appears(quick, paper):
    figures, tables = PAPERS[paper]
    expected = {f"table{n}.{ending}" for n in range(1, tables + 1) for ending in ("csv", "md", "tex")}
    expected |= {f"fig{n:02}.{ending}" for n in range(1, figures + 1) for ending in ("png", "pdf", "csv")}
    expected -= {f"fig{n:02}.csv" for n in SCHEMATICS[paper]}
    assert expected - {path.name for path in (quick / "figures" / paper).iterdir()} == set()


def test_every_claim_points_to_an_item_that_exists(quick):
    items = json.loads((quick / "figures/manifest.json").read_bytes())["items"]
    assert set(pd.read_csv(quick / "figures/claims.csv")["figure"].dropna()) <= set(items)
