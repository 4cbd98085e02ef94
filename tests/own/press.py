"""A simulator for the tests. It fails in a fifth of its box, and its limit cuts the front."""

import numpy as np
import pytest

import paretonet as pn

VARIABLES = {"thickness": (1, 5), "speed": (100, 3000), "temperature": (150, 250)}
OBJECTIVES = {"throughput": "max", "energy": "min"}


def press(point):
    thickness, speed, temperature = (point[name] for name in VARIABLES)
    if temperature > 230:
        raise RuntimeError("the melt burnt")
    return {
        "throughput": thickness * speed / 100,
        "energy": speed**1.3 / 1000 + thickness**2 + ((temperature - 190) / 20) ** 2,
        "stress": speed * thickness / 30,
    }


def problem(function=press, **changes):
    declared = {"variables": VARIABLES, "objectives": OBJECTIVES, "constraints": {"stress": (None, 200)}}
    return pn.Problem(function, **declared | changes)


class Counted:
    """Notes its calls, and stands for Ctrl-C once it has answered `stop` of them."""

    def __init__(self, function=press, stop=None):
        self.function, self.stop, self.calls = function, stop, []

    def __call__(self, point):
        if len(self.calls) == self.stop:
            raise KeyboardInterrupt
        self.calls.append(tuple(point.values()))
        return self.function(point)


def optimize(problem, method=None, **settings):
    return pn.optimize(problem, method, **{"seed": 1, "progress": False} | settings)


def methods(population=8):
    """Small enough that each one's network comes into play within 40 runs."""
    ga, network = pn.RPSGAe(population=population), pn.Network(epochs=10)
    bits = pn.NSGA2(population=population, generations=6, archive=10, coding="gray")
    return {
        "RPSGAe": ga,
        "NSGA2": pn.NSGA2(population=population),
        "A1": pn.MethodA1(p=2, q=2, ga=ga, network=network),
        "A2": pn.MethodA2(p_max=2, q_max=2, e0=0.5, ga=ga, network=network),
        "B": pn.MethodB(ga=ga, network=network),
        "Relocation": pn.Relocation(ga=bits, network=network),
        "Guided": pn.Guided(),
    }


every_method = pytest.mark.parametrize("method", methods().values(), ids=methods().keys())
NSGA2 = methods()["NSGA2"]


def brute_front(history):
    feasible = history[(history["status"] == "ok") & (history["stress"] <= 200)]
    F = np.column_stack([-feasible["throughput"], feasible["energy"]])
    return feasible[[not ((f >= F).all(axis=1) & (f > F).any(axis=1)).any() for f in F]]
