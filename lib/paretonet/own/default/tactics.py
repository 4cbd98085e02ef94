"""Ways of choosing the next point. No one of them suits every problem, so they earn their turns."""

from typing import NamedTuple

import numpy as np

from paretonet.parts.arrays import Indices, Vector

_GOLDEN = (5**0.5 - 1) / 2  # its multiples deal the turns more evenly than chance would


class Tactic(NamedTuple):
    name: str
    share: int  # of the turns, before any is earned
    doubt: float  # multiplies the predicted deviations: small exploits, large explores
    wide: bool = False  # count gains far beyond the ends of the front
    probing: bool = False  # ignore the models, which cannot know what they have missed


TACTICS = (
    Tactic("exploit", 3, 0.2),
    Tactic("extend", 2, 0.2, wide=True),
    Tactic("probe", 1, 0.7, probing=True),
)


class Rota:
    """Deals turns by share, and gives up to about four times more to tactics that lately moved the front."""

    def __init__(self, tactics: tuple[Tactic, ...]) -> None:
        self.shares = np.array([tactic.share for tactic in tactics])
        self.credit = np.full(len(tactics), 0.02)

    def deal(self, first: int, count: int) -> Indices:
        """The tactics of `count` evaluations, from number `first` on."""
        edges = np.cumsum(self.shares * (0.3 + self.credit / (self.credit.max() + 1e-12)))
        return np.searchsorted(edges, (first + np.arange(count)) * _GOLDEN % 1 * edges[-1])

    def reward(self, turns: Indices, advances: Vector) -> None:
        for turn, advance in zip(turns, np.clip(advances, 0, 0.1), strict=True):
            self.credit[turn] += 0.3 * (advance - self.credit[turn])
