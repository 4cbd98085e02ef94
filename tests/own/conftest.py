import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "runs.csv"
