"""Measures the default method and its peers, and writes the tables under data/peers.

    python benchmarks/peers/compare.py peers|ours|ablation|scale

A peer's finished runs are kept under build/peers/runs and are not made again.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from ours import METHODS, VARIANTS, run_ours
from peer import BUDGET
from problems import CASES, COMPARED, DEVELOPMENT, HELD_BACK, MORE_DEVELOPMENT, Matrix, from_pymoo
from scoring import scores
from tqdm import tqdm

import paretonet as pn
from paretonet.methods.search import Method

HERE = Path(__file__).resolve().parent
BUILD, DATA = HERE.parents[1] / "build/peers", HERE.parents[1] / "data/peers"
# pysamoo pins an older pymoo, and GPSampler needs torch, so neither can share the project's environment.
ENVIRONMENTS = {
    "optuna": ["optuna==5.1.0", "torch==2.13.0", "scipy", "greenlet", "pymoo==0.6.2"],
    "pysamoo": ["pysamoo==0.1.2"],
}
PEERS = {"NSGA-II": "optuna", "TPE": "optuna", "SSANSGA2": "pysamoo", "GPSampler": "optuna"}
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

app = typer.Typer(help=__doc__, add_completion=False)


def python_of(environment: str) -> Path:
    folder = BUILD / environment
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *ENVIRONMENTS[environment]], check=True)
        (folder / "ready").touch()
    return python


def curve(method: str, problem: str, seed: int, values: Matrix, seconds: Matrix) -> pd.DataFrame:
    keys = {"problem": problem, "method": method, "seed": seed, "evaluations": np.arange(1, len(values) + 1)}
    return pd.DataFrame(keys | {"score": scores(problem, values).round(5), "seconds": np.round(seconds, 2)})


def our_curves(methods: Mapping[str, Method], problems: list[str], seeds: int, budget: int) -> pd.DataFrame:
    run_ours(pn.Guided(), CASES["re21"], 0, 20)  # compiles, which like the peers' imports is not timed
    curves = []
    for problem, label, seed in tqdm(list(product(problems, methods, range(1, seeds + 1))), disable=None):
        if isinstance(methods[label], pn.Relocation) and CASES[problem].objectives > 2:
            continue
        record = run_ours(methods[label], CASES[problem], seed, budget)
        curves.append(curve(label, problem, seed, *record.arrays()))
    return pd.concat(curves)


@app.command()
def peers(seeds: int = 3, seconds: float = 150) -> None:
    """The four peers. A run stops early once the peer has used `seconds` of processor time."""
    (BUILD / "runs").mkdir(parents=True, exist_ok=True)
    curves = []
    for seed, problem, peer in tqdm(list(product(range(1, seeds + 1), COMPARED, PEERS)), disable=None):
        file = BUILD / f"runs/{peer}_{problem}_{seed}.npz"
        if not file.exists():
            command = [python_of(PEERS[peer]), HERE / "peer.py", peer, problem, seed, seconds, file]
            subprocess.run(list(map(str, command)), check=True, env=os.environ | ONE_THREAD)
        with np.load(file) as run:
            curves.append(
                curve(peer, problem, seed, run["values"], run["seconds"]).assign(release=str(run["release"]))
            )
    pd.concat(curves).to_csv(DATA / "peers.csv.xz", index=False)


@app.command()
def ours(seeds: int = 10) -> None:
    """The default method and the papers' methods, and the list of problems."""
    our_curves(METHODS, list(COMPARED), seeds, BUDGET).to_csv(DATA / "ours.csv.xz", index=False)
    rows = [
        (
            name,
            "held back" if name in HELD_BACK else "development",
            case.variables,
            case.objectives,
            case.constraints,
        )
        for name, case in CASES.items()
    ]
    table = pd.DataFrame(rows, columns=["problem", "use", "variables", "objectives", "constraints"])
    table.to_csv(DATA / "problems.csv", index=False)


@app.command()
def ablation(seeds: int = 3, budget: int = 100) -> None:
    """The default method with each part left out, on the development problems."""
    curves = our_curves(VARIANTS, [*DEVELOPMENT, *MORE_DEVELOPMENT], seeds, budget)
    curves[curves["evaluations"] == budget].to_csv(DATA / "ablation.csv", index=False)


@app.command()
def scale(budget: int = 2000, variables: int = 50, objectives: int = 5) -> None:
    """One long run of the default method on a large DTLZ2, beside one of NSGA-II."""
    case, rows = from_pymoo("dtlz2", n_var=variables, n_obj=objectives), []
    for label, method in {"Guided": pn.Guided(), "NSGA-II": pn.NSGA2()}.items():
        F, seconds = run_ours(method, case, 1, budget).arrays()
        for count in np.linspace(0, budget, 5, dtype=int)[1:]:
            # The front is the unit sphere, and a random point lies at a radius of about 5.
            shares = [pn.hypervolume(F[:count] / side, np.ones(objectives)) for side in (1.1, 5)]
            nearest = np.linalg.norm(F[:count], axis=1).min() - 1
            measured = np.round([*shares, nearest, seconds[count - 1]], 3)
            rows.append((label, variables, objectives, count, *measured))
    columns = ["method", "variables", "objectives", "evaluations", "near", "far", "distance", "seconds"]
    pd.DataFrame(rows, columns=columns).to_csv(DATA / "scale.csv", index=False)


if __name__ == "__main__":
    app()
