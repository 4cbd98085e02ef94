"""The one look of all figures."""

import seaborn as sns

# Okabe and Ito's colour-blind-safe set. A method keeps its colour in every figure.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY = "#222222", "#8C8C8C"
COLOURS = {
    "RPSGAe": INK,
    "A1": BLUE,
    "A2": ORANGE,
    "B": GREEN,
    "NSGA-II": PURPLE,
    "Relocation": RED,
    "Guided": SKY,
}
VERDICT_COLOURS = {
    "reproduced": GREEN,
    "partly": SKY,
    "inconclusive": ORANGE,
    "not reproduced": RED,
    "not comparable": GREY,
}
COLUMN, PAGE = 3.5, 7.2  # a journal's widths, in inches


def shades(count: int) -> list[str]:
    """Colours for the rising values of one setting."""
    return list(sns.color_palette("viridis", count).as_hex()[::-1])


def apply() -> None:
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK],
        font_scale=0.9,
        rc={
            "figure.figsize": (COLUMN, 2.7),
            "figure.constrained_layout.use": True,
            "savefig.bbox": "tight",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "lines.linewidth": 1.2,
            "font.family": "DejaVu Sans",  # comes with matplotlib, so that all machines draw alike
            "pdf.fonttype": 42,
        },
    )
