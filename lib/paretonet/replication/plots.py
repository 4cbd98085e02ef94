"""The few drawings that several notebooks share. Each returns the numbers that it plotted."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paretonet.parts.indicators import s_star
from paretonet.replication.intervals import bands, resampled_means
from paretonet.replication.savings import BASELINE, curves
from paretonet.replication.style import COLOURS, GREY, INK, PAGE


def draw_bands(ax: Axes, table: pd.DataFrame, x: str, colours: Mapping[str, str] = COLOURS) -> None:
    """A line and a band for each method, from the columns method, `x`, value, low and high."""
    for method, rows in table.groupby("method", sort=False):
        ax.plot(rows[x], rows["value"], color=colours[method], label=method)
        low = rows["low"].replace(-np.inf, -1000)  # an open interval runs off the panel
        ax.fill_between(rows[x], low, rows["high"], color=colours[method], alpha=0.18, linewidth=0)
    ax.set_xlabel(
        {"evaluations": "Exact evaluations", "level": "Exact evaluations of RPSGAe"}.get(x, x.capitalize())
    )


def legend_above(figure: Figure, columns: int = 6) -> None:
    """One legend for all panels, clear of the data."""
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def mean_curves(table: pd.DataFrame, column: str = "s_metric") -> pd.DataFrame:
    """Each method's mean curve over evaluations, with its 95% interval."""
    parts = []
    for method in table["method"].unique():
        S = curves(table, method, column)
        parts.append(pd.DataFrame({"method": method, "evaluations": S.columns} | bands(resampled_means(S))))
    return pd.concat(parts, ignore_index=True)


def convergence(
    table: pd.DataFrame, best: float, colours: Mapping[str, str] = COLOURS
) -> tuple[Figure, pd.DataFrame]:
    """The S-metric against exact evaluations and, since the curves crowd, their gap to the true front's."""
    data = mean_curves(table)
    gaps = data.assign(**{name: 100 * (1 - data[name] / best) for name in ("value", "low", "high")})
    figure, (left, right) = plt.subplots(1, 2, figsize=(PAGE, 2.8))
    left.axhline(best, color=GREY, linewidth=0.7, label="True front")
    draw_bands(left, data, "evaluations", colours)
    draw_bands(right, gaps, "evaluations", colours)
    left.set(ylabel="S-metric")
    right.set(ylabel="Gap to the true front (%)", yscale="log")
    for ax in (left, right):
        ax.locator_params(axis="x", nbins=5)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    right.yaxis.set_major_formatter("{x:g}")
    right.yaxis.set_minor_formatter("")
    return figure, data


def differences(
    table: pd.DataFrame, methods: Sequence[str], published: Mapping[str, float]
) -> tuple[Figure, pd.DataFrame]:
    """Equation 18 by generation, for the S-metric and for the evaluations, as in Figures 11-15 and 17."""
    figure, axes = plt.subplots(1, 2, figsize=(PAGE, 2.8))
    parts = []
    for ax, column, sign in zip(axes, ("s_metric", "evaluations"), (100, -100), strict=True):
        plain = curves(table, BASELINE, column, "generation")
        for method in methods:
            ours = resampled_means(curves(table, method, column, "generation"))
            band = bands(sign * s_star(ours, resampled_means(plain)) + 0.0)
            parts.append(
                pd.DataFrame({"quantity": column, "method": method, "generation": plain.columns} | band)
            )
        ax.axhline(0, color=INK, linewidth=0.7, label=BASELINE)
        draw_bands(ax, pd.concat(parts[-len(methods) :]), "generation")
    for method, value in published.items():
        style = {"color": COLOURS[method], "mec": INK, "mew": 0.5, "clip_on": False, "zorder": 3}
        offset = 1.03 + 0.03 * list(published).index(method)  # side by side, since two may be equal
        axes[1].plot(plain.columns[-1] * offset, value, "D", label=f"{method}, published", **style)
    # Early on, the network method's S-metric is near zero, and S* has no bound.
    early = pd.concat(parts[: len(methods)])
    if np.nanmin([0, *early["low"]]) < -30:
        axes[0].set_yscale("symlog", linthresh=1, linscale=0.6)
        axes[0].set_ylim(-100, 100)
        axes[0].yaxis.set_major_formatter("{x:g}")
    axes[0].set_ylabel("S-metric difference, S* (%)")
    axes[1].set_ylabel("Fewer evaluations (%, eq. 18)")
    legend_above(figure)
    return figure, pd.concat(parts, ignore_index=True)
