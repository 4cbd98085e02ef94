"""The default method's loop: guess, screen, climb, evaluate."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import qmc

from paretonet.methods.search import Proposal, Run, Search
from paretonet.own.default.evidence import Evidence
from paretonet.own.default.forward import T
from paretonet.own.default.outlook import Outlook
from paretonet.own.default.proposers import Proposer, anywhere, gap, inverse, offspring
from paretonet.parts.arrays import Matrix
from paretonet.parts.checks import check_whole


@dataclass(frozen=True)
class Guided:
    """Search guided by a model of each output. Ours, and no part of the replication."""

    generations: int = 200  # where no budget is given
    proposers: tuple[Proposer, ...] = (offspring, gap, inverse, anywhere)
    climb: int = 12

    def __post_init__(self) -> None:
        check_whole("generations", self.generations)
        check_whole("climb", self.climb, 0)

    def search(self, run: Run) -> Search:
        evidence = Evidence(run.variables, run.objectives)
        if run.earlier is not None:
            evidence.add(run.earlier)
        start = int(max(T.get("n0", 10), run.variables // 2 + 4))
        for generation in run.generations(self.generations):
            missing = start - np.isfinite(evidence.F).all(axis=1).sum()
            if missing > 0 and (generation == 1 or missing > start - 3):
                size = -(-missing // run.batch) * run.batch
                proposal = Proposal(
                    run.snap(qmc.LatinHypercube(run.variables, seed=run.rng).random(size)), "initial"
                )
            else:
                proposal = self._propose(run, evidence, generation)
            evidence.add((yield proposal))

    def _propose(self, run: Run, evidence: Evidence, generation: int) -> Proposal:
        wide = generation % 4 == 0
        doubt = T.get("d1", 0.7) if generation % 2 == 0 else T.get("d0", 0.2)
        reach = T.get("re1", 1) if generation % 2 == 0 else T.get("re0", 1)
        outlook, X, F = evidence.survey(T.get("mw", 0.5) if wide else T.get("m", 0.15), doubt, wide)
        points, origins = [], []
        for _ in range(run.batch):
            if points:
                outlook = outlook.believing(points[-1][None])
            guesses, makers = self._candidates(run, outlook, X, F, reach)
            best = next((i for i, x in enumerate(guesses) if evidence.key(x) not in evidence.seen), 0)
            evidence.seen.add(evidence.key(guesses[best]))
            points.append(guesses[best])
            origins.append(makers[best])
        return Proposal(np.array(points), origins)

    def _candidates(
        self, run: Run, outlook: Outlook, X: Matrix, F: Matrix, reach: float
    ) -> tuple[Matrix, list[str]]:
        """Guesses from best to worst, and what made each."""
        count = int(T.get("ng", 64))
        guesses = run.snap(np.clip(np.vstack([make(X, F, count, run.rng) for make in self.proposers]), 0, 1))
        maker = np.arange(len(guesses)) // count
        score = outlook.score(guesses)[0]
        leaders = np.argsort(-score.reshape(-1, count), axis=1, kind="stable")[:, :3]
        leaders = (leaders + count * np.arange(len(leaders))[:, None]).ravel()
        climbed = run.snap(outlook.climb(guesses[leaders], self.climb, reach))
        order = np.argsort(-np.append(score, outlook.score(climbed)[0]), kind="stable")
        makers = np.append(maker, maker[leaders])[order]
        return np.vstack([guesses, climbed])[order], [self.proposers[i].__name__ for i in makers]
