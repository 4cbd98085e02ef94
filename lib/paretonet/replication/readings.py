"""A method with some settings changed, wherever in it they sit."""

from dataclasses import fields, replace
from typing import Any

import pandas as pd
from sklearn.base import clone

from paretonet.methods.method_a1 import MethodA1
from paretonet.replication.recipes import Recipe


def changed(method: Any, **settings: Any) -> Any:
    """A copy of a network method. Each setting goes to the method, else to its `ga`, else to its network."""
    own, ga = (
        {f.name: settings.pop(f.name) for f in fields(x) if f.name in settings} for x in (method, method.ga)
    )
    parts = {"ga": replace(method.ga, **ga), "network": clone(method.network).set_params(**settings)}
    return replace(method, **(parts | own))


def same(method: Any, other: Any) -> bool:
    """Equal in every setting. (scikit-learn's regressors are equal only to themselves.)"""
    return Recipe().write(method) == Recipe().write(other)


def tuned_a1(table2: pd.DataFrame, problem: str) -> MethodA1:
    """Method A1 with a problem's row of Table 2, the paper's or ours."""
    rows = table2.set_index("problem")[["p", "q", "hidden", "learning_rate", "momentum"]].to_dict("index")
    return changed(MethodA1(), **rows[problem])
