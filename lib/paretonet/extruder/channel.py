"""A power-law melt between the screw's root and the sliding barrel, solved across the channel's depth.

The flow is developed and has one temperature at each section. Scaled by the depth H, a speed U and the stress
k(U/H)^n, it depends on the throughput alone, so it is solved once for a polymer and a pitch, and tabulated.
With q the throughput over the drag flow, U is (1 + q) times the barrel's speed, and the `share` q/(1 + q)
runs from a closed die (0) through pure drag flow (1/2) to pure pressure flow (1).
"""

from functools import lru_cache

import numpy as np
from scipy.optimize import root

from paretonet.parts.arrays import Matrix, Vector


class ChannelFlow:
    """Both shear stresses are linear in the height; four conditions on the velocity fix the two lines."""

    def __init__(self, power_index: float, helix_angle: float, nodes: int) -> None:
        self.power_index = power_index
        self.barrel_velocity = np.array([np.cos(helix_angle), np.sin(helix_angle)])  # down, across
        heights, weights = np.polynomial.legendre.leggauss(nodes)
        self.heights, self.weights = (heights + 1) / 2, weights / 2

    def shear_rates(self, stresses: Vector, heights: Vector) -> Matrix:
        """Down (row 0) and across (row 1) the channel. `stresses`: both at the root, then both slopes."""
        stress = stresses[:2, None] + stresses[2:, None] * heights
        return stress * np.hypot(*stress) ** (1 / self.power_index - 1)

    def solve(self, share: float, guess: Vector) -> Vector:
        """The stresses at which the melt sticks to the barrel, and flows down the channel but not across."""
        at_barrel = (1 - share) * self.barrel_velocity
        flows = np.array([share * self.barrel_velocity[0] / 2, 0])

        def mismatch(stresses: Vector) -> Vector:
            rates = self.shear_rates(stresses, self.heights) * self.weights
            return np.concatenate([rates.sum(axis=1) - at_barrel, rates @ (1 - self.heights) - flows])

        solution = root(mismatch, guess, method="lm")
        if np.abs(solution.fun).max() > 1e-7:
            raise ValueError(f"the flow in the channel has no solution at power_index = {self.power_index:g}")
        return solution.x


@lru_cache(maxsize=32)
def flow_table(power_index: float, helix_angle: float, nodes: int) -> Matrix:
    """Pressure gradient, mean viscous heating and mean shear rate, at evenly spaced shares from 0 to 1."""
    flow = ChannelFlow(power_index, helix_angle, nodes)
    stresses = np.concatenate([-flow.barrel_velocity, 3 * flow.barrel_velocity])  # a closed die, roughly
    rows = []
    for share in np.linspace(0, 1, 4 * nodes + 1):
        stresses = flow.solve(share, guess=stresses)
        rate = np.hypot(*flow.shear_rates(stresses, flow.heights))
        rows.append([stresses[2], rate ** (power_index + 1) @ flow.weights, rate @ flow.weights])
    return np.array(rows)
