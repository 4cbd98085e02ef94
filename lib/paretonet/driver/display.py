"""A result as a summary for Jupyter and as a figure."""

from html import escape
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from paretonet.driver.result import Result
from paretonet.parts.arrays import usable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GOALS = {"min": "lower is better", "max": "higher is better"}


def as_html(result: Result) -> str:
    facts = "".join(
        f"<tr><th>{name}</th><td>{escape(fact)}</td></tr>" for name, fact in result.summary().items()
    )
    front = result.front.sort_values(next(iter(result.problem.objectives)))
    front = front.drop(columns=["status", "reason", "feasible"], errors="ignore")
    table = "" if front.empty else front.to_html(max_rows=10, max_cols=12)
    # These classes keep MathJax from reading a user's dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{facts}</table>{table}</div>'


def as_figure(result: Result) -> "Figure":
    import matplotlib.pyplot as plt

    goals, history, front = result.problem.objectives, result.history, result.front
    names, side = list(goals), len(goals) - 1
    labels = [f"{name} ({GOALS[goals[name]]})" if side < 3 else f"{name} ({goals[name]})" for name in names]
    feasible = usable(result.ledger.scores)
    layers = [
        (
            history[~feasible & (history.get("status", "ok") == "ok")],
            "outside the limits",
            "x",
            "#de8f05",
            14,
        ),
        (history[feasible].drop(front.index), "dominated", ".", "0.7", 24),
        (front, "front", "o", "#0173b2", 18),
    ]
    width = max(side, 2)
    figure = plt.figure(
        figsize=(9, 4) if side == 1 else (3.5 + 2.2 * side, 3 + 2 * side), layout="constrained"
    )
    grid = figure.add_gridspec(side, width)
    for i, j in combinations(range(len(names)), 2):
        axes = figure.add_subplot(grid[j - 1, i])
        for rows, label, marker, colour, size in layers:
            if len(rows):
                axes.scatter(rows[names[i]], rows[names[j]], size, colour, marker=marker, lw=0.8, label=label)
        axes.set_xlabel(labels[i] if j == side else "", parse_math=False)
        axes.set_ylabel(labels[j] if i == 0 else "", parse_math=False)
    if (legend := axes.get_legend_handles_labels())[0]:
        figure.legend(*legend, loc="outside upper left", ncols=3, frameon=False)
    corner = width // 2
    axes = figure.add_subplot(grid[:corner, -corner:])
    counts = np.unique(np.linspace(0, result.evaluations, 301).round().astype(np.intp))
    axes.step(counts, result.s_metric(counts), where="post", color="#0173b2")
    axes.set(xlabel="exact evaluations", ylabel="hypervolume")
    return figure
