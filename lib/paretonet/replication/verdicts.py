"""The rules that turn a measurement into a verdict. Values are percentages, and TOLERANCE is in points."""

import math

from paretonet.replication.intervals import Estimate

TOLERANCE = 10
VERDICTS = ("reproduced", "partly", "inconclusive", "not reproduced", "not comparable")


def judge(ours: Estimate, published: float | None = None, no_effect: float = 0) -> str:
    """The verdict on a claim that a value lies above `no_effect`, and perhaps that it is `published`.

    A claim without a number fails when the interval lies on the wrong side, or stays within the
    tolerance of no effect while including it.
    """
    if any(map(math.isnan, ours)):
        return "inconclusive"
    if ours.low > no_effect:
        return "reproduced" if published is None or abs(ours.value - published) <= TOLERANCE else "partly"
    claimed = no_effect + TOLERANCE if published is None else published
    return "not reproduced" if ours.high < claimed else "inconclusive"


def judge_sign(ours: Estimate) -> str:
    """The verdict on a claim that a value is positive, when even a small one would bear it out."""
    return "reproduced" if ours.low > 0 else "not reproduced" if ours.high <= 0 else "inconclusive"


def judge_range(ours: Estimate, low: float, high: float) -> str:
    """The verdict on a claim that a value lies from `low` to `high`."""
    if low <= ours.low and ours.high <= high:
        return "reproduced"
    return "not reproduced" if ours.high < low or ours.low > high else "inconclusive"


def judge_equivalent(ours: Estimate, tie: float = 0) -> str:
    """The verdict on a claim that two things are alike."""
    return judge_range(ours, tie - TOLERANCE, tie + TOLERANCE)


def claim(
    name: str,
    where: str,
    text: str,
    published: float | None,
    ours: Estimate,
    runs: int,
    verdict: str,
    figure: str,
) -> dict[str, object]:
    """A row of figures/claims.csv. `name` is like "1-a1-saving", starting with the paper's number."""
    row = {"id": name, "paper": int(name[0]), "where": where, "claim": text, "published": published}
    numbers = dict(zip(("ours", "low", "high"), (round(value, 3) + 0.0 for value in ours), strict=True))
    return row | numbers | {"runs": runs, "verdict": verdict, "figure": figure}
