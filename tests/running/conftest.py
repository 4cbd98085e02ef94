import shutil

import pytest
from tiny import make_project

from paretonet.replication.places import PACKAGE


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A tiny project as the working directory, with an empty cache."""
    monkeypatch.chdir(make_project(tmp_path / "my project"))
    return tmp_path / "my project"


@pytest.fixture
def package(tmp_path):
    """A copy of the package that a test may edit, for PYTHONPATH."""
    return shutil.copytree(PACKAGE, tmp_path / "copy/lib/paretonet")
