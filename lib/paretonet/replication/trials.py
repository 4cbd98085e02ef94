"""The trials of Kobayashi et al.: who meets whom, what is measured, and the rule for each claim."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsRegressor

from paretonet.driver.result import Result
from paretonet.methods.nsga2 import NSGA2
from paretonet.methods.relocation import Relocation
from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.dominance import crowded_order
from paretonet.parts.indicators import hypervolume, non_dominated, rni
from paretonet.replication.intervals import Estimate, mean_of
from paretonet.replication.measures import Columns, far_reference, final_archive
from paretonet.replication.verdicts import TOLERANCE, judge, judge_range

PROBLEM = "zdt6-kobayashi"
LEAST_F1 = 0.280775  # the true front is f2 = 1 - f1², from here to f1 = 1
NEAR = 0.5  # in f2 above the true front: a tenth of the height of the worst points
SCORES = ["evaluations", "points", "distance", "widest_gap", "s_metric", "s_far"]


def applied(method: Relocation, applications: int) -> Relocation:
    """The method as in Tables 4 and 5, which have 30 generations."""
    return replace(method, applications=applications, ga=replace(method.ga, generations=30))


def contests(method: Relocation) -> dict[str, tuple[Relocation, NSGA2]]:
    """The pairs that the claims rest on. The two in the middle have equal budgets, as Figure 9 asks."""
    ga = method.ga
    return {
        "Figure 8": (method, replace(ga, generations=61)),
        "3 applications": (applied(method, 3), replace(ga, generations=32)),
        "30 applications": (applied(method, 30), replace(ga, generations=50)),
        "Figure 10": (applied(method, 30), replace(ga, population=18, archive=18, generations=30)),
    }


def scored_archive(result: Result) -> Columns:
    """The final front, its least height above the true one, and its widest share of f1 without a point."""
    columns, problem = final_archive(result), result.problem
    F = np.column_stack([columns["f1"], columns["f2"]])
    return columns | {
        "points": len(F),
        "distance": (F[:, 1] - (1 - F[:, 0] ** 2)).min(),
        "widest_gap": np.diff([LEAST_F1, *F[:, 0], 1]).max() / (1 - LEAST_F1),
        "s_metric": hypervolume(F, problem.reference),
        "s_far": hypervolume(F, far_reference(problem)),
    }


def compare(runs: pd.DataFrame, hybrid: str, plain: str, shift: int = 0) -> pd.DataFrame:
    """A row a seed: the hybrid's RNI in per cent, its scores, and the opponent's (as plain_...).

    `runs` holds `scored_archive` on one problem. With `shift`, the opponent has another trial's seed.
    """
    fronts, scores = [], []
    for label in (hybrid, plain):
        rows = runs[runs["method"] == label]
        starts = np.flatnonzero(~rows["seed"].duplicated())
        fronts.append(np.split(rows[["f1", "f2"]].to_numpy(), starts[1:]))
        scores.append(rows.iloc[starts].set_index("seed")[SCORES])
    order = np.roll(np.arange(len(scores[0])), -shift)
    opponent = scores[1].iloc[order].set_axis(scores[0].index).add_prefix("plain_")
    shares = [100 * rni(front, fronts[1][other]) for front, other in zip(fronts[0], order, strict=True)]
    return scores[0].assign(rni=shares).join(opponent).reset_index()


def play(
    run: Callable[..., pd.DataFrame],
    readings: Mapping[str, Relocation],
    seeds: Iterable[int],
    problem: str = PROBLEM,
    only: Iterable[str] | None = None,
    shift: int = 0,
) -> pd.DataFrame:
    """`compare` for each reading in its contests, or `only` some. `run` is `study.run` or `run_many`."""
    pairs = {
        (reading, contest): contests(method)[contest]
        for reading, method in readings.items()
        for contest in only or contests(method)
    }
    labels: dict[Relocation | NSGA2, str] = {}  # a method that plays twice runs once
    for (reading, contest), (hybrid, plain) in pairs.items():
        labels.setdefault(hybrid, f"{reading}: {contest}")
        labels.setdefault(plain, f"{reading}: {contest}, NSGA-II")
    runs = run([problem], {label: method for method, label in labels.items()}, seeds, scored_archive)
    tables = {key: compare(runs, labels[a], labels[b], shift) for key, (a, b) in pairs.items()}
    return pd.concat(tables, names=["reading", "contest"]).reset_index(level=[0, 1]).reset_index(drop=True)


def wins(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    """100 where ours is the greater, 0 where theirs is, and 50 for a tie."""
    return 50 + 50 * np.sign(ours - theirs)


def unevenness(F: Matrix) -> float:
    """The standard deviation of the gaps in f1 over their mean: 0 if even, NaN if there is only one gap."""
    gaps = np.diff(np.sort(F[:, 0]))
    return float(gaps.std() / gaps.mean()) if len(gaps) > 1 and gaps.any() else np.nan


def distances_to_line(points: Matrix, front: Matrix) -> Vector:
    """How far each point lies from the broken line through a front that is sorted by f1."""
    steps = np.diff(front, axis=0, append=front[-1:])
    offsets = points[:, None] - front
    along = (offsets * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=1), 1e-300)
    return np.linalg.norm(offsets - along.clip(0, 1)[..., None] * steps, axis=2).min(axis=1)


class Step(NamedTuple):
    """One relocation, in objective space. Both fronts are sorted by f1 and hold no point twice."""

    archive: Matrix
    front: Matrix
    targets: Matrix
    landed: Matrix
    front_after: Matrix


def first_step(result: Result) -> Step:
    """A run's first relocation, which must come after generation 1."""
    assert isinstance(result.method, Relocation)
    ga, notes = result.method.ga, result.run.notes
    index = next(i for i, note in enumerate(notes) if note.targets is not None)
    earlier, note = notes[index - 1].F, notes[index]
    assert earlier is not None and note.F is not None and note.targets is not None and note.landed is not None
    # The notes hold the archive as relocation left it, so the update before it is made again.
    pool = np.vstack([earlier, result.ledger.scores[result.ledger.generation == index + 1][: ga.population]])
    archive = pool[crowded_order(pool)[: ga.archive or ga.population]]
    before, after = (np.unique(F[non_dominated(F)], axis=0) for F in (archive, note.F))
    return Step(archive, before, note.targets, note.landed, after)


def first_relocation(result: Result) -> Columns:
    """What Figures 4 and 7 show, as numbers. The relocated set is the front's ends and the answers."""
    step = first_step(result)
    return {
        "points": len(step.front),
        "dominated": (~non_dominated(step.archive)).sum(),
        "off_line": distances_to_line(step.landed, step.front).mean(),
        "off_target": np.linalg.norm(step.landed - step.targets, axis=1).mean(),
        "uneven_before": unevenness(step.front),
        "uneven_relocated": unevenness(np.vstack([step.front[[0, -1]], step.landed])),
        "uneven_after": unevenness(step.front_after),
    }


def proposals(result: Result) -> Columns:
    """Each answer of the network in a run: its variables, what was asked, and what came of it."""
    notes = [note for note in result.run.notes if note.targets is not None]
    targets = np.vstack([note.targets for note in notes if note.targets is not None])
    answers = result.history[result.history["origin"] == "network"]
    columns = {name: answers[name].to_numpy() for name in ("generation", "x1", "x2", "f1", "f2")}
    return columns | {"target_f1": targets[:, 0], "target_f2": targets[:, 1]}


def judge_no_worse(ours: Estimate, tie: float) -> str:
    """The lower half of equivalence: a method that does better than a tie has matched its opponent too."""
    return judge_range(ours, tie - TOLERANCE, np.inf)


class Headline(NamedTuple):
    title: str
    tie: float
    must_beat_tie: bool = True

    def verdict(self, ours: Estimate) -> str:
        return judge(ours, no_effect=self.tie) if self.must_beat_tie else judge_no_worse(ours, self.tie)


HEADLINES = {
    "2-training-set": Headline("Figure 4: training on the front\nlands closer (% of trials)", 50),
    "2-spacing": Headline("Figure 7: spacing becomes\nmore even (% of trials)", 50),
    "2-rni": Headline("Figure 8: RNI (%)", 50),
    "2-near-front": Headline("Figure 8: more trials\nnear the front (points)", 0),
    "2-more-applications": Headline("Figure 9: RNI gained from\n3 to 30 applications (points)", 0),
    "2-fewer-evaluations": Headline("Figure 10: RNI (%)", 50, must_beat_tie=False),
}


def headlines(comparisons: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """A row a seed and a column a claim, in per cent; NaN where a trial cannot test the claim.

    `steps` holds `first_relocation` of one reading, trained on the "front" and on the "archive".
    """
    wide = comparisons.pivot(index="seed", columns="contest", values=["rni", "distance", "plain_distance"])
    shares, near = wide["rni"], 100 * (wide.xs("Figure 8", axis=1, level="contest") <= NEAR)
    front, whole = (steps[steps["method"] == name].set_index("seed") for name in ("front", "archive"))
    sets_differ = (front["dominated"] > 0) & (front["points"] > 1)
    return pd.DataFrame(
        {
            "2-training-set": wins(whole["off_line"], front["off_line"]).where(sets_differ),
            "2-spacing": wins(front["uneven_before"], front["uneven_relocated"]),
            "2-rni": shares["Figure 8"],
            "2-near-front": near["distance"] - near["plain_distance"],
            "2-more-applications": shares["30 applications"] - shares["3 applications"],
            "2-fewer-evaluations": shares["Figure 10"],
        }
    )


def mean_over_trials(values: pd.Series) -> Estimate:
    """The mean and interval of the trials that have a value."""
    return mean_of(values.dropna()) if values.count() > 1 else Estimate(np.nan, np.nan, np.nan)


class Neighbours(KNeighborsRegressor):
    """Nearest neighbours that make do with fewer when the front is small."""

    def fit(self, X: Matrix, y: Matrix) -> Self:
        self.n_neighbors: int = min(self.n_neighbors, len(X))
        return super().fit(X, y)
