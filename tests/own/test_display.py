"""The progress bar, the summary and the figure."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from press import NSGA2, optimize, problem

import paretonet as pn


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


def test_the_bar_and_the_curve_end_at_the_fronts_hypervolume(capsys):
    result = optimize(problem(), NSGA2, budget=30, progress=True)
    volume = pn.hypervolume(result.front[["throughput", "energy"]] * [-1, 1], result.reference * [-1, 1])
    failed = (result.history["status"] == "failed").sum()
    assert f"0 left, {failed} failed, hypervolume {volume:.4g}" in capsys.readouterr().err
    front, convergence = result.plot().axes
    assert np.array_equal(front.collections[-1].get_offsets(), result.front[["throughput", "energy"]])
    assert front.get_xlabel() == "throughput (higher is better)"
    assert convergence.lines[0].get_xydata()[-1] == pytest.approx([30, volume])


@pytest.mark.parametrize(("objectives", "pairs"), [(3, 3), (5, 10)])
def test_more_objectives_are_drawn_in_pairs(objectives, pairs):
    names = [f"f{i}" for i in range(objectives)]
    many = pn.Problem(
        lambda x: {name: (x["x"] - i / 5) ** 2 + x["y"] for i, name in enumerate(names)},
        variables={"x": (0, 1), "y": (0, 1)},
        objectives=dict.fromkeys(names, "min"),
    )
    result = optimize(many, NSGA2, budget=20)
    axes = result.plot().axes
    assert len(axes) == pairs + 1
    exact = pn.hypervolume(result.front[names], result.reference)
    assert axes[-1].lines[0].get_ydata()[-1] == pytest.approx(exact, rel=0.05)


def test_a_benchmarks_result_shows_too():
    result = pn.optimize(pn.benchmark("zdt1"), NSGA2, budget=80, seed=1)
    assert len(result.plot().axes[0].collections[-1].get_offsets()) == len(result.front)
    assert "<td>zdt1</td>" in result._repr_html_()
    assert isinstance(pn.optimize(pn.benchmark("zdt1"), budget=3).method, pn.Guided)


def test_an_empty_result_shows():
    result = pn.Campaign(problem()).result()
    assert "exact evaluations: 0" in repr(result)
    assert "<table>" in result._repr_html_()
    assert len(result.plot().axes) == 2


def test_a_users_text_stays_text():
    def simulate(point):
        return {"$ a_^ $": point["<i>"], "b": -point["<i>"], "note": "<script>"}

    simulate.__name__ = "<b>"
    odd = pn.Problem(simulate, variables={"<i>": (0, 1)}, objectives={"$ a_^ $": "min", "b": "min"})
    result = optimize(odd, NSGA2, budget=3)
    page = result._repr_html_()
    for tag in ("b", "i", "script"):
        assert f"<{tag}>" not in page
        assert f"&lt;{tag}&gt;" in page
    result.plot().canvas.draw()  # as mathematics, the first name would raise
