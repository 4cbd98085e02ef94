"""The catalogue of notebooks, and the checks of their parameters."""

import difflib
import math
import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from paretonet.parts.checks import check_choice, check_number
from paretonet.replication.places import source_of

# Every notebook has these. They say how to run it, and only `profile` changes what comes out.
CONTROLS = {"profile": "full", "jobs": 0, "out": "", "fresh": False, "scheduler": ""}
CONTROL_LIMITS: dict[str, dict[str, Any]] = {"profile": {"choices": ["full", "quick"]}, "jobs": {"min": 0}}
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", dict: "a mapping"}


@dataclass(frozen=True)
class Notebook:
    """One table of notebooks/catalogue.toml, whose header explains the fields."""

    name: str
    group: str
    makes: str
    results: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    full: dict[str, Any] = field(default_factory=dict)
    quick: dict[str, Any] = field(default_factory=dict)
    limits: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return source_of("notebooks/catalogue.toml").with_name(f"{self.name}.ipynb")

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The given parameters in their proper types, or an error that names the wrong one."""
        defaults, limits = self.full | CONTROLS, self.limits | CONTROL_LIMITS
        check_names(given, defaults, f"{self.name} has no parameter")
        return {name: _coerce(name, given[name], defaults[name], limits.get(name, {})) for name in given}

    def defaults(self, profile: str) -> dict[str, Any]:
        return self.checked(self.full | (self.quick if profile == "quick" else {}))


def catalogue() -> dict[str, Notebook]:
    """All notebooks, in file-name order."""
    tables = tomllib.loads(source_of("notebooks/catalogue.toml").read_text(encoding="utf-8"))
    shared = tables.pop("limits", {})
    return {
        name: Notebook(name, **table | {"limits": shared | table.get("limits", {})})
        for name, table in sorted(tables.items())
    }


def check_names(names: Collection[str], valid: Collection[str], complaint: str) -> None:
    for name in names:
        if name not in valid:
            nearest = difflib.get_close_matches(name, valid, n=1, cutoff=0)
            raise ValueError(
                f"{complaint} {name!r}" + (f"; the nearest is {nearest[0]!r}" if nearest else "")
            )


def pick(fragment: str, names: Collection[str], kind: str) -> str:
    """The one name that `fragment` is, numbers or is part of."""
    numbered = [name for name in names if name.startswith(f"{fragment.zfill(2)}_")]
    found = [fragment] if fragment in names else numbered or [name for name in names if fragment in name]
    if not found:
        check_names([fragment], names, f"there is no {kind}")
    if len(found) > 1:
        raise ValueError(f"{fragment!r} fits more than one {kind}: {', '.join(found)}")
    return found[0]


def _coerce(name: str, value: Any, default: Any, limits: Mapping[str, Any]) -> Any:
    """`value` in the type of `default`. Command lines deliver "false", "[1,2]" and "1e-3" as text."""
    if isinstance(value, str) and not isinstance(default, str):
        with suppress(yaml.YAMLError):
            bare = isinstance(default, list) and not value.lstrip().startswith("[")
            value = yaml.safe_load(f"[{value}]" if bare else value)
    if isinstance(default, list):
        values = list(value) if isinstance(value, list | tuple | range) else [value]
        if default and not values:
            raise ValueError(f"{name} must not be empty")
        example = next((item for item in default if isinstance(item, float)), default[0] if default else "")
        return [_coerce(name, item, example, limits) for item in values]
    if isinstance(default, dict) and isinstance(value, dict):
        check_names(value, default, f"{name} has no entry")
        return {
            key: _coerce(f"{name}[{key}]", value.get(key, old), old, limits) for key, old in default.items()
        }
    if (
        type(default) in (int, float)
        and type(value) in (int, float, str)
        and type(value) is not type(default)
    ):
        with suppress(ValueError):
            value = int(float(value)) if type(default) is int and float(value).is_integer() else float(value)
    if name == "out" and type(value) is int:  # papermill reads a folder called 2024 as a number
        value = str(value)
    if type(value) is not type(default):
        raise TypeError(f"{name} must be {KINDS[type(default)]}, not {value!r}")
    if type(value) in (int, float):
        low = limits.get("above", limits.get("min", -math.inf))
        check_number(name, value, low, limits.get("max", math.inf), above="above" in limits)
    if "choices" in limits and value not in limits["choices"]:
        check_choice(name, str(value), [str(choice) for choice in limits["choices"]])
    return value
