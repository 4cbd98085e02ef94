"""One run of one peer, in the peer's own environment: `python peer.py PEER PROBLEM SEED SECONDS FILE`."""

import sys
import time
import warnings
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import numpy as np
from problems import CASES, Case, Matrix

BUDGET = 200


class Finished(BaseException):
    """Not an Exception, so that no peer takes it for a failed evaluation."""


class Recorder:
    """Evaluates, and notes the processor time that the optimiser itself had used by then."""

    def __init__(self, case: Case, limit: float = np.inf, budget: int = BUDGET) -> None:
        self.case, self.limit, self.budget = case, limit, budget
        self.values: list[Matrix] = []
        self.seconds: list[float] = []
        self.origin: float | None = None

    def __call__(self, X: Matrix) -> Matrix:
        now = time.process_time()
        # The clock starts at the first evaluation, which leaves imports out.
        used = 0.0 if self.origin is None else now - self.origin
        values = self.case.function(X)
        self.values.extend(values)
        self.seconds.extend([used] * len(X))
        self.origin = time.process_time() - used
        if len(self.values) >= self.budget or used > self.limit:
            raise Finished
        return values

    def arrays(self) -> tuple[Matrix, Matrix]:
        return np.array(self.values[: self.budget]), np.array(self.seconds[: self.budget])


def run_optuna(sampler: str, record: Recorder, seed: int) -> None:
    import optuna

    case = record.case

    def objective(trial: Any) -> list[float]:
        values = record(np.array([[trial.suggest_float(f"x{i}", 0, 1) for i in range(case.variables)]]))[0]
        trial.set_user_attr("constraints", values[case.objectives :].tolist())
        return values[: case.objectives].tolist()

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    settings: dict[str, Any] = {"seed": seed}
    if case.constraints:
        settings["constraints_func"] = lambda trial: trial.user_attrs["constraints"]
    study = optuna.create_study(
        directions=["minimize"] * case.objectives, sampler=getattr(optuna.samplers, sampler)(**settings)
    )
    study.optimize(objective)


def run_pymoo(algorithm: Any, record: Recorder, seed: int) -> None:
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    case = record.case

    class Recorded(Problem):
        def _evaluate(self, X: Matrix, out: dict[str, Matrix], *args: Any, **kwargs: Any) -> None:
            values = record(X)
            out["F"] = values[:, : case.objectives]
            if case.constraints:
                out["G"] = values[:, case.objectives :]

    problem = Recorded(n_var=case.variables, n_obj=case.objectives, n_ieq_constr=case.constraints, xl=0, xu=1)
    minimize(problem, algorithm, ("n_evals", BUDGET), seed=seed)


def run(peer: str, record: Recorder, seed: int) -> None:
    if peer == "SSANSGA2":
        from pysamoo.algorithms.ssansga2 import SSANSGA2

        run_pymoo(SSANSGA2(n_initial_doe=50, n_infills=10, surr_pop_size=100, surr_n_gen=50), record, seed)
    elif peer == "NSGA-II":
        from pymoo.algorithms.moo.nsga2 import NSGA2

        run_pymoo(NSGA2(pop_size=20), record, seed)
    else:
        run_optuna({"GPSampler": "GPSampler", "TPE": "TPESampler"}[peer], record, seed)


if __name__ == "__main__":
    peer, problem, seed, limit, file = sys.argv[1:]
    warnings.simplefilter("ignore")
    recorder = Recorder(CASES[problem], float(limit))
    with suppress(Finished):
        run(peer, recorder, int(seed))
    package = {"SSANSGA2": "pysamoo", "NSGA-II": "pymoo"}.get(peer, "optuna")
    values, seconds = recorder.arrays()
    np.savez(file, values=values, seconds=seconds, release=f"{package} {version(package)}")
