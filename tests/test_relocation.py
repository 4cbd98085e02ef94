"""Relocation against Kobayashi et al., and the measures that judge it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import paretonet as pn
from paretonet.driver.loop import new_run
from paretonet.methods.relocation import TABLE_2, even_targets
from paretonet.methods.search import Outcome
from paretonet.parts.indicators import non_dominated
from paretonet.parts.variation import BITS, breed
from paretonet.replication import trials
from paretonet.replication.controls import Uninformed
from paretonet.replication.intervals import Estimate

PROBLEM = pn.benchmark(trials.PROBLEM)
QUICK = pn.Relocation(network=pn.Network(epochs=20))
TOP = 2**BITS - 1


def relocated(method, X, F, answers):
    """The proposal and the archive after one relocation, in which the answers' values are given."""
    run = new_run(2, 2, seed=0, archive=(np.array(X, float), np.array(F, float)))
    next(run.generations(1))
    steps = method.relocate(run)
    proposal = next(steps)
    with pytest.raises(StopIteration):
        steps.send(Outcome(proposal.X, np.array(answers, float)))
    return proposal.X, run


def gray_bits(X):
    levels = np.rint(X * TOP).astype(int)
    return ((levels ^ (levels >> 1))[..., None] >> np.arange(BITS)[::-1] & 1).reshape(len(X), -1)


def test_the_problem_divides_by_nine_as_printed():
    g = 1 + 9 / 9**0.25
    f1 = 1 - 1 / np.e
    assert PROBLEM.evaluate([0.25, 1])[0] == pytest.approx([f1, g - f1**2 / g])
    assert PROBLEM.true_front()[0, 0] == pytest.approx(trials.LEAST_F1, abs=1e-6)


@pytest.mark.parametrize(
    ("contest", "counts"),
    [
        ("Figure 8", [368, 366]),
        ("Figure 10", [300, 540]),
        ("3 applications", [192, 192]),
        ("30 applications", [300, 300]),
    ],
)
def test_the_counter_gives_the_papers_evaluations(contest, counts):
    methods = trials.contests(pn.Relocation())[contest]
    assert [pn.optimize(PROBLEM, method, seed=1).evaluations for method in methods] == counts


@pytest.mark.parametrize(("schedule", "generations"), [("between", [20, 40]), ("closing", [30, 60])])
def test_each_schedule_relocates_four_points_when_due(schedule, generations):
    history = pn.optimize(PROBLEM, replace(QUICK, schedule=schedule), seed=1).history
    assert list(history.query("origin == 'network'")["generation"]) == list(np.repeat(generations, 4))


def test_a_budget_can_end_within_a_relocation():
    result = pn.optimize(PROBLEM, QUICK, seed=1, budget=122)
    assert list(result.history["origin"][-3:]) == ["offspring", "network", "network"]
    assert len(result.targets(20)) == 2


def test_without_applications_it_is_plain_nsga2():
    runs = [pn.optimize(PROBLEM, each, seed=2) for each in (replace(QUICK, applications=0), TABLE_2)]
    pd.testing.assert_frame_equal(runs[0].history, runs[1].history)


def test_targets_worked_by_hand():
    front = np.array([[5.0, 0], [0, 10], [2, 3]])
    assert even_targets(front, 4) == pytest.approx(np.array([[1, 6.5], [2, 3], [3, 2], [4, 1]]))


def test_a_front_of_one_point_is_every_target_and_still_costs_four_evaluations():
    X, F = [[0.3, 0.6], [0.9, 0.9]], [[1, 2], [3, 3]]
    proposed, run = relocated(pn.Relocation(), X, F, [[1, 2]] * 4)
    assert run.notes[0].targets.tolist() == [[1, 2]] * 4
    assert proposed == pytest.approx(np.array([X[0]] * 4), abs=0.15)


@pytest.mark.parametrize(("training", "exact"), [("front", True), ("archive", False)])
def test_only_training_on_the_archive_sees_dominated_members(training, exact):
    X, F = [[0, 0.5], [0.2, 0.5], [1, 0.5], [0.5, 1], [0, 0]], [[0, 5], [1, 4], [5, 0], [6, 6], [6, 7]]
    method = pn.Relocation(network=LinearRegression(), training=training)
    proposed, _ = relocated(method, X, F, [[9, 9]] * 4)
    assert np.allclose(proposed, [[0.2, 0.5], [0.4, 0.5], [0.6, 0.5], [0.8, 0.5]], atol=1e-5) == exact


@pytest.mark.parametrize(
    ("interior", "f1"), [("kept", [0, 0.5, 1, 2, 3, 4, 5]), ("removed", [0, 1, 2, 3, 4, 5])]
)
def test_the_answers_join_the_archive(interior, f1):
    X, F = [[0, 0], [0.1, 0], [1, 0]], [[0, 5], [0.5, 4.5], [5, 0]]
    _, run = relocated(replace(QUICK, interior=interior), X, F, [[1, 4], [2, 3], [3, 2], [4, 1]])
    assert sorted(run.archive[1][:, 0]) == f1


@pytest.mark.parametrize(
    ("outputs", "margin", "output", "expected"),
    [
        ("data", 0, 0, 0.4),
        ("data", 0.1, 0.1, 0.4),
        ("data", 0.1, 1, 0.625),
        ("box", 0.2, 0.35, 0.25),
        ("box", 0.2, 0.1, 0),
    ],
)
def test_outputs_are_scaled_with_their_margin_and_clipped(outputs, margin, output, expected):
    method = pn.Relocation(network=Uninformed(constant=output), outputs=outputs, margin=margin)
    proposed, _ = relocated(method, [[0.4, 0.4], [0.6, 0.6]], [[0, 1], [1, 0]], [[9, 9]] * 4)
    assert proposed == pytest.approx(np.full((4, 2), expected), abs=1e-6)


def test_the_default_network_inverts_a_smooth_front():
    x = np.array([0.1, 0.15, 0.3, 0.5, 0.7, 0.9])
    X, F = np.column_stack([x, 1 - x]), np.column_stack([x, 1 - x**2])
    proposed, run = relocated(pn.Relocation(), X, F, [[9, 9]] * 4)
    assert proposed[:, 0] == pytest.approx(run.notes[0].targets[:, 0], abs=0.1)


def test_three_objectives_are_refused():
    with pytest.raises(ValueError, match="two objectives, and this problem has 3"):
        next(QUICK.search(new_run(2, 3, seed=0)))


@pytest.mark.parametrize(
    "setting", [{"margin": 0.5}, {"inputs": "scaled"}, {"applications": 61}, {"schedule": "even"}]
)
def test_an_impossible_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        pn.Relocation(**setting)


def test_two_point_crossover_swaps_one_inner_stretch_of_gray_bits():
    ones = int("10" * (BITS // 2), 2) / TOP  # its Gray code is all ones
    children = gray_bits(
        breed(np.tile([[0, 0], [ones, ones]], (200, 1)), "gray", 1, 0, np.random.default_rng(0))
    )
    assert (children[::2] + children[1::2] == 1).all()
    assert (np.abs(np.diff(children)).sum(axis=1) == 2).all()


def test_mutation_flips_one_gray_bit_a_child_on_average():
    parents = np.full((4000, 2), 12345 / TOP)
    flips = gray_bits(breed(parents, "gray", 0, 1 / 2, np.random.default_rng(0))) != gray_bits(parents)
    assert flips.mean(axis=0) == pytest.approx(np.full(2 * BITS, 1 / (2 * BITS)), abs=0.01)


def test_the_first_step_starts_from_plain_nsga2s_archive():
    step = trials.first_step(pn.optimize(PROBLEM, QUICK, seed=3))
    _, F = pn.optimize(PROBLEM, replace(TABLE_2, generations=20), seed=3).run.archive
    assert np.array_equal(step.archive, F)
    assert step.targets == pytest.approx(even_targets(F[non_dominated(F)], 4))


def test_unevenness_and_distance_worked_by_hand():
    assert trials.unevenness(np.array([[4.0, 0], [0, 2], [1, 1]])) == 0.5  # gaps of 1 and 3
    assert np.isnan(trials.unevenness(np.array([[0.0, 1], [1, 0]])))
    line, points = np.array([[0.0, 2], [2, 0]]), np.array([[1.0, 1], [0, 0], [6, 3]])
    assert trials.distances_to_line(points, line) == pytest.approx([0, 2**0.5, 5])


def test_trials_are_paired_by_seed_unless_shifted():
    rows = [("a", 0, 0, 2), ("a", 0, 2, 0), ("a", 1, 5, 5), ("b", 0, 1, 1), ("b", 1, 6, 6)]
    runs = pd.DataFrame(rows, columns=["method", "seed", "f1", "f2"]).assign(
        **dict.fromkeys(trials.SCORES, 0)
    )
    assert list(trials.compare(runs, "a", "b")["rni"]) == pytest.approx([200 / 3, 100])
    assert list(trials.compare(runs, "a", "b", shift=1)["rni"]) == [100, 0]


@pytest.mark.parametrize(
    ("share", "verdict"),
    [(75, "reproduced"), (45, "reproduced"), (41, "inconclusive"), (30, "not reproduced")],
)
def test_matching_a_larger_population_allows_doing_better(share, verdict):
    assert trials.HEADLINES["2-fewer-evaluations"].verdict(Estimate(share, share - 3, share + 3)) == verdict
