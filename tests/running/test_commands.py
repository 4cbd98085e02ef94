import json
import lzma
import shutil

import pytest
from tiny import contents, edit, make_project, python
from typer.testing import CliRunner

from paretonet.cli import app
from paretonet.replication import fingerprint, manifest, samples


def paretonet(*arguments):
    return CliRunner().invoke(app, list(arguments))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = make_project(tmp_path_factory.mktemp("made") / "a {b} c")
    done = python(folder / "notebooks", "-m", "paretonet.cli", "reproduce", "--all", "--jobs", "2")
    assert done.returncode == 0, done.stdout
    return folder


@pytest.fixture
def made(original, tmp_path, monkeypatch):
    """A reproduced project as the working directory."""
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "made copy"))
    return tmp_path / "made copy"


def test_reproduce_leaves_a_gallery_and_a_site(made):
    gallery = (made / "figures/README.md").read_text(encoding="utf-8")
    assert "Means, at 100% of ΔC. Rebuilt from the paper's text" in gallery
    assert "**reproduced**: It rises" in gallery
    assert "(../notebooks/01_curves.ipynb)" in gallery
    assert 'href="01_curves.html"' in (made / "build/site/index.html").read_text()
    assert (made / "build/site/01_curves.html").read_text(encoding="utf-8").count('src="data:image/png') == 1


def test_a_fresh_run_on_one_core_gives_the_same_bytes(made, original):
    shutil.rmtree(made / "figures/gaspar_cunha")
    assert paretonet("reproduce", "--jobs", "1", "--fresh").exit_code == 0
    assert contents(made) == contents(original)


def test_a_changed_parameter_sends_all_notebooks_under_build(made, original):
    done = paretonet("reproduce", "2", "curves", "--profile", "quick", "-p", "runs", "3")
    assert "build/changed/figures" in done.output
    assert manifest.claims(made / "build/changed", "gaspar_cunha/fig10")[0]["runs"] == "3"
    assert contents(made) == contents(original)


def test_a_failing_cell_is_named_and_leaves_earlier_figures_whole(made, original):
    edit(made / "notebooks/01_curves.ipynb", "assert not fail", "assert fail")
    edit(made / "notebooks/01_curves.ipynb", "* rate", "* -rate")
    done = paretonet("reproduce", "--all")
    assert done.exit_code == 1
    assert "AssertionError: asked to fail" in done.output
    assert "Failed: 01_curves\nNot run, for lack of their results: 02_verdicts" in done.output
    assert contents(made) == contents(original)


def test_plain_papermill_stops_at_a_misspelt_parameter(project):
    done = python(project, "-m", "papermill", "notebooks/01_curves.ipynb", "done.ipynb", "-p", "rnus", "3")
    assert done.returncode == 1
    assert "no parameter 'rnus'; the nearest is 'runs'" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reproduce -p rnus 3", "'rnus'; the nearest is 'runs'"),
        ("reproduce -p rate -1", "rate must be above 0"),
        ("reproduce --profile quik", "did you mean 'quick'"),
        ("reproduce curvs", "nearest is '01_curves'"),
        ("reproduce ve", "more than one notebook: 01_curves, 02_verdicts"),
        ("reproduce --profile quick --out .", "may not overwrite"),
        ("verify", "`paretonet reproduce` makes it"),
        ("notebooks .", "may hold your edits"),
    ],
)
def test_bad_input_stops_before_any_work(project, arguments, message):
    done = paretonet(*arguments.split())
    assert done.exit_code == 2
    assert message in done.output
    assert [path.name for path in project.iterdir()] == ["notebooks"]


@pytest.mark.parametrize(("command", "text"), [("--help", "reproduce"), ("list", "runs = 30  (quick: 2)")])
def test_the_light_commands_import_nothing_heavy(project, command, text):
    output = python(project, "-X", "importtime", "-m", "paretonet.cli", command).stdout
    assert text in output
    assert not [name for name in ("numpy", "pandas", "numba", "papermill") if f" {name}\n" in output]


def test_copied_notebooks_are_the_ones_used_in_their_folder(project, monkeypatch):
    assert paretonet("notebooks", "../mine").exit_code == 0
    edit(project / "../mine/notebooks/catalogue.toml", "The claims", "My claims")
    monkeypatch.chdir("../mine")
    assert "My claims" in paretonet("list").output


def test_cite_gives_caption_provenance_and_bibtex(made):
    output = paretonet("cite", "gaspar_cunha/fig10").output
    checksum = manifest.checksum((made / "figures/gaspar_cunha/fig10.png").read_bytes())
    for text in (
        "Rebuilt from",
        "01_curves.ipynb",
        "range(0, 30)",
        checksum,
        "@misc{paretonet:",
        "Vieira, A.",
    ):
        assert text in output
    assert "nearest is 'gaspar_cunha/fig10'" in paretonet("cite", "gaspar_cunha/fig1O").output


def test_verify_reruns_samples_of_untouched_output(made):
    done = paretonet("verify", "--jobs", "1")
    assert done.exit_code == 0
    assert done.output.count("2 reruns are identical") == 2


def test_verify_fails_on_an_edited_or_missing_file(made):
    with (made / "figures/gaspar_cunha/fig10.png").open("ab") as file:
        file.write(b"\0")
    (made / "figures/beyond/means.tex").unlink()
    done = paretonet("verify", "--jobs", "1")
    assert done.exit_code == 1
    assert "fig10.png was edited" in done.output
    assert "means.tex is missing" in done.output


def test_verify_fails_on_a_changed_algorithm(made, package):
    edit(package / "driver/loop.py", "default_rng(seed)", "default_rng(seed + 1)")
    done = python(made, "-m", "paretonet.cli", "verify", PYTHONPATH=str(package.parent))
    assert done.returncode == 1
    assert "the code behind 01_curves has changed: paretonet.driver.loop" in done.stdout


@pytest.mark.parametrize(
    ("elsewhere", "factor", "finding"),
    [
        (False, 1.0001, "differ from"),
        (True, 1.0001, "agree statistically"),
        (True, 2, "differ statistically"),
    ],
)
def test_verify_wants_equal_results_here_and_similar_ones_elsewhere(
    made, monkeypatch, elsewhere, factor, finding
):
    path = made / "data/results/curves.csv.xz"
    old, table = manifest.checksum(path.read_bytes()), samples.read(path)
    path.write_bytes(lzma.compress(table.assign(s_far=table["s_far"] * factor).to_csv(index=False).encode()))
    edit(made / "figures/manifest.json", old, manifest.checksum(path.read_bytes()))
    if elsewhere:
        monkeypatch.setattr(fingerprint, "this_platform", lambda: "another")
    done = paretonet("verify", "--jobs", "1")
    assert finding in done.output
    assert done.exit_code == ("differ" in finding)


def test_verify_notices_claims_that_rest_on_earlier_results(made):
    recorded = manifest.read(made)
    recorded["notebooks"]["02_verdicts"]["inputs"]["data/results/curves.csv.xz"] = "0" * 64
    (made / "figures/manifest.json").write_text(json.dumps(recorded))
    assert (
        "02_verdicts read an earlier data/results/curves.csv.xz" in paretonet("verify", "--jobs", "1").output
    )
