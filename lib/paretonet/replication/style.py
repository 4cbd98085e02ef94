"""The one look of all figures."""

import seaborn as sns


def apply() -> None:
    sns.set_theme(context="paper", style="ticks", palette="colorblind", rc={"savefig.bbox": "tight"})
