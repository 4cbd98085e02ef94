"""One call of a simulator, turned into cells of a row whatever it does."""

import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from paretonet.own.problem import BOOKKEEPING, STATE, Point, Row
from paretonet.parts.arrays import PENALTY

LONGEST_TEXT = 32_000  # a spreadsheet's cell holds little more


class Attempt(NamedTuple):
    cells: Row
    trace: str = ""


def attempt(function: Callable[[Point], Any], outputs: list[str], point: Point) -> Attempt:
    try:
        return Attempt(judge(function(dict(point)), outputs, point))
    except (Exception, SystemExit) as error:
        # A failed subprocess keeps its real complaint here.
        complaint = getattr(error, "stderr", None) or ""
        complaint = str(complaint.decode(errors="replace") if isinstance(complaint, bytes) else complaint)
        reason = "".join(traceback.format_exception_only(error)) + complaint[-500:]
        return Attempt(failure(reason), traceback.format_exc() + complaint[-2000:])


def failure(reason: str, status: str = "failed") -> Row:
    return {"status": status, "reason": _one_line(reason)}


def judge(returned: Any, outputs: list[str], point: Point) -> Row:
    """What a simulator returned, with its status. A failed run keeps the outputs that it did give."""
    if not hasattr(returned, "keys"):
        return failure(f"the simulator returned {returned!r:.200}, not a dict of outputs")
    given, cells, faults = dict(returned), {}, []
    for name in outputs:
        if name not in given:
            faults.append(f"{name} is missing (the outputs were {list(returned.keys())!r:.200})")
        elif abs(number := _number(value := given.pop(name))) < PENALTY:
            cells[name] = number
        else:
            faults.append(f"{name} is {value!r:.200}, not a number within ±{PENALTY:g}")
    for label, value in given.items():
        name, value = _one_line(str(label)), _cell(value)
        if value not in (None, "", point.get(name)):
            taken = name in (*point, *outputs, *STATE, *BOOKKEEPING, "")
            cells[f"output_{name}" if taken else name] = value
    return cells | (failure("; ".join(faults)) if faults else {"status": "ok"})


def _number(value: Any) -> float:
    try:
        return float(np.asarray(value).item())
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return value if value is None or type(value) in (bool, int, float) else _one_line(str(value))


def _one_line(text: str) -> str:
    """So that a run is one line of the log."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_TEXT]).strip()
