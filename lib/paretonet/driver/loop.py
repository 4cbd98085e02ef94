"""The loop between a method and a ledger."""

from contextlib import closing, suppress
from typing import Any, Protocol

import numpy as np

from paretonet.methods.search import Method, Outcome, Proposal, Run


class Evaluator(Protocol):
    @property
    def spent(self) -> bool: ...

    def evaluate(self, proposal: Proposal, generation: int) -> Outcome: ...


def new_run(variables: int, objectives: int, seed: int | None, **known: Any) -> Run:
    search_rng, network_rng = np.random.default_rng(seed).spawn(2)
    return Run(variables, objectives, search_rng, network_rng, **known)


def drive(method: Method, run: Run, ledger: Evaluator) -> None:
    """Ask, evaluate and tell, until the method ends or nothing is left to spend."""
    with closing(method.search(run)) as search, suppress(StopIteration):
        proposal = next(search)
        while not ledger.spent:
            outcome = ledger.evaluate(proposal, len(run.notes))
            run.spent = ledger.spent
            proposal = search.send(outcome)
