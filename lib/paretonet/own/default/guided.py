"""The default method's loop: guess, screen, climb, evaluate."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from scipy.stats import qmc
from threadpoolctl import ThreadpoolController

from paretonet.methods.search import Proposal, Run, Search
from paretonet.own.default.evidence import Evidence
from paretonet.own.default.outlook import Outlook
from paretonet.own.default.proposers import PROPOSERS, Proposer, probes
from paretonet.own.default.tactics import TACTICS, Rota, Tactic
from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.checks import check_whole

GUESSES, CLIMBERS = 64, 3  # of each proposer, for each evaluation
Candidates = Iterator[tuple[Vector, str]]  # points from best to worst, and what made each


@dataclass(frozen=True)
class Guided:
    """Search guided by a model of each output. It is ours, and no part of the replication.

    It needs no settings. `generations` counts rounds of evaluation where there is no budget;
    the other fields let the ablation take parts out.
    """

    generations: int = 200
    proposers: tuple[Proposer, ...] = field(default=PROPOSERS, repr=False)
    tactics: tuple[Tactic, ...] = field(default=TACTICS, repr=False)
    climbing_steps: int = field(default=20, repr=False)

    def __post_init__(self) -> None:
        check_whole("generations", self.generations)
        check_whole("climbing_steps", self.climbing_steps, 0)
        if not (self.proposers and self.tactics):
            raise ValueError("proposers and tactics must each hold at least one")

    def search(self, run: Run) -> Search:
        evidence, rota = Evidence(run.variables, run.objectives), Rota(self.tactics)
        if run.earlier is not None:
            evidence.add(run.earlier)
        threads = ThreadpoolController()
        for _ in run.generations(self.generations):
            missing = min(2 * run.variables + 4, 24) - len(evidence.X)
            if missing > 0 or evidence.worked.sum() < 3:
                size = run.batch * int(np.ceil(max(missing, 1) / run.batch))
                design = qmc.LatinHypercube(run.variables, seed=run.rng).random(size)
                evidence.add((yield Proposal(run.snap(design), "initial")))
                continue
            turns = rota.deal(len(evidence.X), run.batch)
            # Threads slow matrices this small, and would make a resumed run depend on the count of cores.
            with threads.limit(limits=1, user_api="blas"):
                proposal = self._propose(run, evidence, [self.tactics[turn] for turn in turns])
            evidence.add((yield proposal))
            rota.reward(turns, evidence.advances(run.batch))

    def _propose(self, run: Run, evidence: Evidence, tactics: list[Tactic]) -> Proposal:
        outlook, X, F = evidence.survey()
        taken = evidence.X
        origins: list[str] = []
        for tactic in tactics:
            if origins:
                outlook.believe(taken[-1:])
            candidates = self.screened(run, outlook, tactic, X, F)
            if tactic.probing:
                candidates = chain(((x, "probe") for x in run.snap(probes(X, taken, run.rng))), candidates)
            point, origin = _first_new(candidates, taken)
            taken = np.vstack([taken, point])
            origins.append(origin)
        return Proposal(taken[-len(tactics) :], origins)

    def screened(self, run: Run, outlook: Outlook, tactic: Tactic, X: Matrix, F: Matrix) -> Candidates:
        """Guesses made from the best points X and F, and the summits above the most promising of them."""
        guesses = np.vstack([propose(X, F, GUESSES, run.rng) for propose in self.proposers])
        guesses, maker = run.snap(guesses.clip(0, 1)), np.arange(len(guesses)) // GUESSES
        outlook.aim(tactic.wide, tactic.doubt)
        score = outlook.score(guesses)[0]
        leaders = np.lexsort((-score, maker)).reshape(-1, GUESSES)[:, :CLIMBERS].ravel()
        summits = run.snap(outlook.climb(guesses[leaders], self.climbing_steps))
        points, maker = np.vstack([guesses, summits]), np.append(maker, maker[leaders])
        for i in np.argsort(-np.append(score, outlook.score(summits)[0]), kind="stable"):
            yield points[i], self.proposers[maker[i]].__name__


def _first_new(candidates: Candidates, taken: Matrix) -> tuple[Vector, str]:
    """The last candidate if none is new, as when a grid of integers is nearly used up."""
    for candidate in candidates:
        if np.abs(taken - candidate[0]).max(axis=1).min() > 1e-7:
            break
    return candidate
