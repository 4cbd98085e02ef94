import re
import tomllib
from pathlib import Path

import yaml
from packaging.markers import Marker

ROOT = Path(__file__).parents[2]


def test_the_conda_environment_has_the_versions_of_the_lock():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    pins = dict(re.split("=+", line) for line in conda + pip["pip"] if "=" in line)
    python = {"python_full_version": f"{pins.pop('python')}.0"}
    locked = {
        package["name"]: package["version"]
        for package in tomllib.loads((ROOT / "uv.lock").read_text())["package"]
        if any(Marker(text).evaluate(python) for text in package.get("resolution-markers", ["os_name != ''"]))
    }
    assert {"jupyterlab", "numpy", "pandas", "seaborn", "papermill", "scikit-learn"} <= pins.keys()
    assert pins == {name: locked[name] for name in pins}


def test_the_citation_names_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == project["version"]
