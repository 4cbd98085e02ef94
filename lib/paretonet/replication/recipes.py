"""Settings written as text that reads like Python, and rebuilt from it without running that text."""

import ast
import dataclasses
import inspect
import pkgutil
import sys
from functools import partial
from typing import Any

import numpy as np

# Code whose changes show in a fingerprint or a version number.
TRACKED = ("paretonet", "sklearn", "numpy", "scipy")
_BUILDERS: dict[str, Any] = {each.__name__: each for each in (partial, np.array, range, float, getattr)}


class Recipe:
    """Writes values down, noting which modules they need and whether the text says all about them."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self.complete = True

    def write(self, value: Any) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not np.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, str, range):
            return repr(value)
        if type(value) in (list, tuple):
            items = ", ".join(map(self.write, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        if type(value) is dict:
            return "{" + ", ".join(f"{self.write(key)}: {self.write(value[key])}" for key in value) + "}"
        if isinstance(value, np.ndarray):
            return self._call("array", value.tolist(), str(value.dtype))
        if isinstance(value, partial):
            return self._call("partial", value.func, *value.args, **value.keywords)
        if inspect.ismethod(value):
            return self._call("getattr", value.__self__, value.__name__)
        if hasattr(value, "__qualname__"):
            return self._name(value)
        if dataclasses.is_dataclass(value):
            settings = {
                item.name: getattr(value, item.name) for item in dataclasses.fields(value) if item.init
            }
            return self._call(self._name(type(value)), **settings)
        if hasattr(value, "get_params"):
            return self._call(self._name(type(value)), **value.get_params(deep=False))
        self.complete = False
        return self._call("unknown", type(value))

    def _call(self, name: str, /, *values: Any, **settings: Any) -> str:
        parts = [*map(self.write, values), *(f"{key}={self.write(value)}" for key, value in settings.items())]
        return f"{name}({', '.join(parts)})"

    def _name(self, code: Any) -> str:
        module = getattr(code, "__module__", None) or ""
        self.modules.add(module)
        name = f"{module}.{code.__qualname__}"
        if module.split(".")[0] in TRACKED and getattr(sys.modules[module], code.__qualname__, None) is code:
            return name
        self.complete = False
        return f"unknown({name!r})"


def rebuild(text: str) -> Any:
    """The value that `Recipe.write` wrote."""
    return _build(ast.parse(text, mode="eval").body)


def _build(node: Any) -> Any:
    match node:
        case ast.List(items):
            return [_build(item) for item in items]
        case ast.Tuple(items):
            return tuple(_build(item) for item in items)
        case ast.Dict(keys, values):
            return {_build(key): _build(value) for key, value in zip(keys, values, strict=True)}
        case ast.Attribute(module, name) if ast.unparse(module).split(".")[0] in TRACKED:
            return pkgutil.resolve_name(f"{ast.unparse(module)}:{name}")
        case ast.Call(function, values, settings):
            maker: Any = _BUILDERS.get(function.id) if isinstance(function, ast.Name) else _build(function)
            is_settings = hasattr(maker, "__dataclass_fields__") or hasattr(maker, "get_params")
            if is_settings or maker in _BUILDERS.values():
                return maker(*map(_build, values), **{str(item.arg): _build(item.value) for item in settings})
        case ast.Constant() | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError(f"{ast.unparse(node)} is not code of the package, so it cannot be rebuilt from a record")
