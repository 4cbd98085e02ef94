"""Refusing an impossible setting by name, before any work."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral, Real


def check_whole(name: str, value: object, low: int = 1, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    check_number(name, value, low, high)


def check_number(
    name: str, value: object, low: float, high: float = math.inf, *, above: bool = False
) -> None:
    """`above` excludes `low` itself."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not (math.isfinite(value) and low <= float(value) <= high) or (above and value == low):
        upper = f" and at most {high:g}" if high < math.inf else ""
        raise ValueError(f"{name} must be {'above' if above else 'at least'} {low:g}{upper}, not {value!r}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        nearest = difflib.get_close_matches(str(value).lower(), choices, n=1)
        hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}{hint}")
