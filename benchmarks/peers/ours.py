"""Runs of this package's methods on the comparison's problems, and the variants of the ablation."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from peer import Finished, Recorder
from problems import Case, Matrix

import paretonet as pn
from paretonet.driver.loop import drive, new_run
from paretonet.methods.search import Method, Outcome, Proposal, Run
from paretonet.own.default.guided import Candidates
from paretonet.own.default.outlook import Outlook
from paretonet.own.default.proposers import PROPOSERS
from paretonet.own.default.tactics import TACTICS, Tactic


class Unscreened(pn.Guided):
    """Takes the proposers' guesses in random order."""

    def screened(self, run: Run, outlook: Outlook, tactic: Tactic, X: Matrix, F: Matrix) -> Candidates:
        for choice in run.rng.integers(len(self.proposers), size=64):
            propose = self.proposers[choice]
            yield propose(X, F, 1, run.rng)[0].clip(0, 1), propose.__name__


def inverse(X: Matrix, F: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """A linear map from objectives to variables, asked for a step beyond a good point."""
    centred = F - F.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + 1e-3 * np.eye(F.shape[1]), centred.T @ X)
    steps = -0.2 * rng.random((count, 1)) * rng.dirichlet(np.ones(F.shape[1]), count)
    return X[rng.integers(len(X), size=count)] + steps @ slopes


def without(*names: str) -> pn.Guided:
    whole = pn.Guided()
    return replace(
        whole,
        proposers=tuple(each for each in whole.proposers if each.__name__ not in names),
        tactics=tuple(each for each in whole.tactics if each.name not in names),
    )


METHODS: dict[str, Method] = {
    "Guided": pn.Guided(),
    "RPSGAe": pn.RPSGAe(),
    "A2": pn.MethodA2(),
    "B": pn.MethodB(),
    "Relocation": pn.Relocation(),
}
VARIANTS: dict[str, Method] = {
    "Guided": pn.Guided(),
    "no forward model": Unscreened(),
    "with an inverse model": pn.Guided(proposers=(*PROPOSERS, inverse)),
    "with exploration": pn.Guided(tactics=(*TACTICS, Tactic("explore", 2, 0.7))),
    "no relocation": without("gap"),
    "no offspring": without("offspring"),
    "no random guesses": without("anywhere"),
    "no climb": pn.Guided(climbing_steps=0),
    "no extend": without("extend"),
    "no probe": without("probe"),
}


class RecordedLedger:
    spent = False  # the recorder ends the run

    def __init__(self, record: Recorder) -> None:
        self.record = record

    def evaluate(self, proposal: Proposal, generation: int) -> Outcome:
        with np.errstate(all="ignore"):
            values = self.record(proposal.X)
        values = np.where(np.isfinite(values).all(axis=1, keepdims=True), values, np.nan)
        return Outcome(proposal.X, *np.hsplit(values, [self.record.case.objectives]))


def run_ours(method: Method, case: Case, seed: int, budget: int) -> Recorder:
    record = Recorder(case, budget=budget)
    with suppress(Finished):
        drive(method, new_run(case.variables, case.objectives, seed, budget=budget), RecordedLedger(record))
    return record
