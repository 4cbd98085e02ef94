"""Method A2: predicted generations for as long as the error allows (Gaspar-Cunha and Vieira, section 4.1)."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paretonet.methods.approximation import Approximating, Approximation
from paretonet.methods.search import Run, Scoring, Search
from paretonet.parts.arrays import Matrix
from paretonet.parts.checks import check_number, check_whole
from paretonet.parts.network import Network


@dataclass(frozen=True, kw_only=True)
class MethodA2(Approximating):
    # Section 5.4.
    e0: float = 0.03
    p_max: int = 20
    q_max: int = 30
    network: Any = field(default_factory=lambda: Network(learning_rate=0.2, momentum=0.25))
    # Left open by the paper.
    weights: str = "carried"
    error_scale: str = "network"
    checked: float = 0.1  # M / N
    adapt_p: bool = True  # p starts at 1, doubles if the network fails its first check, and else halves
    window: bool = True  # train on the last p_max generations' worth of results, however short p is
    use_checks: bool = True  # selection sees the checked individuals' exact values

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("e0", self.e0, 0, 1)
        check_whole("p_max", self.p_max)
        check_whole("q_max", self.q_max)
        check_number("checked", self.checked, 0, 1, above=True)

    def search(self, run: Run) -> Search:
        state = Approximation(self, run)
        M = max(1, round(self.checked * self.ga.population))
        p, exact_generations, q = 1 if self.adapt_p else self.p_max, 0, 0

        def score(X: Matrix) -> Scoring:
            nonlocal p, exact_generations, q
            if exact_generations >= p:
                state.start_spell(self.p_max if self.window else p)
                exact_generations = q = 0
            F, checks = np.empty((len(X), run.objectives)), 0
            if state.model and q < self.q_max:
                # The roulette wheel leaves the rows in random order, so the first M are a random sample.
                F, checks = state.model(X), M
                exact = yield from run.evaluate(X[:M], "check")
                error = state.note_error(F[:M], exact)  # equation 7
                if self.use_checks or error >= self.e0:
                    F[:M] = exact
                if error < self.e0:  # equation 8
                    state.known.append((X[:M], exact))
                    run.notes[-1].exact = False
                    q += 1
                    return F
            if state.model and self.adapt_p:
                p = max(p // 2, 1) if q > 0 else min(2 * p, self.p_max)
            state.end_spell()
            if checks < len(X):
                F[checks:] = yield from run.evaluate(X[checks:])
            state.known.append((X, F))
            exact_generations += 1
            return F

        with closing(state):
            yield from self.ga.search(run, score)
