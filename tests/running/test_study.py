import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from tiny import CONTROLS, CURVES, contents, edit

import paretonet as pn
from paretonet.replication import Study, formats, manifest, recompute, samples
from paretonet.replication.measures import by_generation, final_archive

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.usefixtures("project")


def start(*later_cells, name="01_curves"):
    """A study and its namespace, after the parameters cell and any later ones have run."""
    cells = ["", CURVES[0] if name == "01_curves" else CONTROLS, *later_cells]
    namespace = {"In": cells}
    exec("\n".join(cells), namespace)
    return Study(name, namespace), namespace


def injected(lines):
    return start(f"# Parameters\n{lines}")


def test_text_from_a_command_line_gets_its_proper_type():
    _, values = injected('fail = "false"\nsizes = "[4,6]"\nrate = "1e-3"\nproblems = "zdt2"\nruns = "1e1"')
    found = [values[name] for name in ("fail", "sizes", "rate", "problems", "runs")]
    assert repr(found) == "[False, [4, 6], 0.001, ['zdt2'], 10]"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rnus = 3", "no parameter 'rnus'; the nearest is 'runs'"),
        ("runs = 2.5", "runs must be a whole number"),
        ("runs = True", "runs must be a whole number"),
        ("runs = 1", "runs must be at least 2"),
        ("rate = 0", "rate must be above 0"),
        ('rate = "nan"', "rate must be above 0"),
        ('fail = "maybe"', "fail must be true or false"),
        ('sizes = "[4,"', "sizes must be a whole number"),
        ("sizes = []", "sizes must not be empty"),
        ('problems = ["zdt1", "ZDT2"]', "did you mean 'zdt2'"),
        ('profile = "quik"', "did you mean 'quick'"),
        ("jobs = -1", "jobs must be at least 0"),
        ('out = "notebooks/catalogue.toml"', "out must be a folder"),
        ('out = "."\nruns = 3', "may not overwrite"),
    ],
)
def test_a_bad_parameter_is_named(line, message):
    with pytest.raises((ValueError, TypeError), match=message):
        injected(line)


def test_only_the_parameters_cell_is_searched_for_misspelt_names():
    with pytest.raises(ValueError, match="nearest is 'rate'"):
        start(CURVES[0] + "\nrat = 0.1")
    assert start("colours = 3", CURVES[0], "width = 2")[0].parameters["runs"] == 30


@pytest.mark.parametrize(
    ("cell", "folder", "runs"),
    [
        ("", "", 30),
        ('# Parameters\njobs = 1\nfresh = "true"\nrate = "5e-1"', "", 30),
        ('# Parameters\nprofile = "quick"', "build/quick", 2),
        ('# Parameters\nprofile = "quick"\nruns = 30', "build/changed", 30),
        (CURVES[0].replace("runs = 30", "runs = 4"), "build/changed", 4),
        ('# Parameters\nout = "else where"\nruns = 4', "else where", 4),
    ],
)
def test_only_the_citable_values_write_to_the_citable_folder(project, cell, folder, runs):
    study, values = start(cell)
    assert (study.folder, values["runs"]) == (project / folder, runs)


def test_results_come_from_the_same_folder_or_else_the_citable_one():
    def load_quick():
        return start('profile = "quick"', name="02_verdicts")[0].load("curves")["value"].item()

    with pytest.raises(FileNotFoundError, match="paretonet reproduce 01_curves"):
        load_quick()
    for profile, value, stored in (("full", 1 / 3, 0.333333), ("quick", 2e-7 / 3, 6.66667e-8)):
        study, _ = start(f"profile = {profile!r}")
        study.results("curves", pd.DataFrame({"value": [value]}))
        study.finish()
        assert load_quick() == stored


def test_finish_replaces_all_that_the_notebook_made_before(project):
    for name in ("beyond/old", "beyond/new"):
        study, _ = start()
        before = contents(project)
        study.table(name, pd.DataFrame({"a": [1]}), "A.")
        assert contents(project) == before
        study.finish()
    assert {path.stem for path in (project / "figures/beyond").iterdir()} == {"new"}


def test_a_renamed_notebook_leaves_nothing_behind(project):
    study, _ = start()
    study.table("beyond/old", pd.DataFrame({"a": [1]}), "A.")
    study.finish()
    edit(project / "notebooks/catalogue.toml", "01_curves", "03_curves")
    start(name="02_verdicts")[0].finish()
    assert list(manifest.read(project)["notebooks"]) == ["02_verdicts"]
    assert set(contents(project)) == {"figures/manifest.json", "figures/README.md"}


def test_parameters_that_changed_after_their_check_reach_no_file(project):
    study, namespace = start()
    namespace["In"].append(CURVES[0].replace("runs = 30", "runs = 3"))
    with pytest.raises(RuntimeError, match="run all cells"):
        study.finish()
    assert not contents(project)


def test_notebooks_that_finish_at_once_all_reach_the_manifest(project):
    tables = (f'[{n}]\ngroup = "figures"\nmakes = ""\n' for n in range(16))
    (project / "notebooks/catalogue.toml").write_text("".join(tables))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: manifest.publish(project, str(n), {"files": {}}, {}, {}), range(16)))
    assert len(json.loads((project / "figures/manifest.json").read_bytes())["notebooks"]) == 16


def test_any_run_can_be_reopened_and_ambiguity_lists_the_choices():
    study, _ = start("jobs = 1")
    method = pn.NSGA2(population=8, generations=3)
    table = study.run([pn.benchmark("zdt1", variables=4)], {"small": method}, range(5, 8), final_archive)
    study.run(["zdt1"], {"small": method}, [7], final_archive, budget=11)
    study.finish()
    assert list(final_archive(recompute("small", "zdt1", 6))["f2"]) == list(table.query("seed == 6")["f2"])
    with pytest.raises(ValueError, match=r"(?s)choice=1: in 01_curves, budget 11.*choice=2: .* budget None"):
        recompute("small", "zdt1", 7)
    assert recompute("small", "zdt1", 7, "01", choice=2).evaluations == 24
    with pytest.raises(ValueError, match=r"seeds range\(5, 8\), range\(7, 8\), not with 9"):
        recompute("small", "zdt1", 9)
    with pytest.raises(ValueError, match="nearest is 'small'"):
        recompute("smal", "zdt1", 6)


def test_other_seeds_agree_statistically_and_another_algorithm_does_not():
    study, _ = start("jobs = 1")

    def curves(seeds, **settings):
        return study.run(["zdt1"], {"a": pn.NSGA2(20, 20, **settings)}, seeds, by_generation)

    stored = samples.as_stored(curves(range(30)).query("generation >= 15"))
    assert samples.shifted_columns(stored, curves(range(100, 108))) == []
    assert "s_far" in samples.shifted_columns(stored, curves(range(100, 108), crossover=0, mutation=0))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_compile_and_fit_the_page(project):
    narrow = pd.DataFrame(
        {"ΔC_1 (%)": [0.1, None], "[a] & #b": ["λ ≤ 5 × 10⁻³ ± 1", "$e_0$ ~ f₁ < −2 {^} 3$"]}
    )
    wide = pd.DataFrame({f"Long heading {n}": ["Some words that go on " * 3, 22000.0] for n in range(6)})
    tables = [formats.latex(frame, "At 99% of S*, η_0 – “β”.", "gaspar_cunha/t") for frame in (narrow, wide)]
    tables += [file.read_text("utf-8") + r"\clearpage" for file in ROOT.glob("figures/*/*.tex")]
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    text = start + "".join(tables) + r"\end{document}"
    (project / "paper.tex").write_text(text, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout


def test_a_table_keeps_a_meaningful_index_and_flattens_its_headings():
    frame = pd.DataFrame({"p": ["a|b"], "v": [22000.4]}).groupby("p").agg({"v": ["min", "count"]})
    assert formats.markdown(frame, "C.").splitlines()[:3:2] == [
        "| p | v min | v count |",
        r"| a\|b | 22000 | 1 |",
    ]
    assert formats.csv(frame) == b"p,v min,v count\na|b,22000.4,1\n"
