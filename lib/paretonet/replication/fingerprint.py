"""Fingerprints of the source and of the platform that computed a run."""

import ast
import hashlib
import platform
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version

from paretonet.replication.places import PACKAGE

NUMERICAL = ("moocore", "numba", "numpy", "pandas", "scikit-learn", "scipy")
_FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("*.py", "*.pyi")  # a lazy package's stub holds its imports, and so stands for it
    for path in PACKAGE.rglob(pattern)
}
# Read now: a file that is edited later is no longer the code that this process runs.
_TEXTS = {module: path.read_bytes() for module, path in _FILES.items()}


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def source(modules: Iterable[str]) -> dict[str, str]:
    """A digest each for these modules of the package, and all that they import outside functions."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module in _FILES and module not in found:
            found[module], imports = _read(module)
            waiting += imports
    return dict(sorted(found.items()))


def edited(modules: Iterable[str]) -> bool:
    """Whether any of these files has changed since this process started."""
    return any(_FILES[module].read_bytes() != _TEXTS[module] for module in modules)


@cache
def versions(packages: tuple[str, ...] = NUMERICAL) -> dict[str, str]:
    return {name: version(name) for name in packages}


@cache
def this_platform() -> str:
    """All that can change the last bits of a result: system, processor, BLAS and library versions."""
    import numpy as np
    from llvmlite import binding

    blas = np.show_config(mode="dicts")["Build Dependencies"]["blas"]["name"]
    details = platform.libc_ver(), platform.python_version_tuple()[:2], blas, versions()
    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    return f"{platform.system()}-{platform.machine()}-{digest((details, processor))}"


@cache
def _read(module: str) -> tuple[str, list[str]]:
    tree = ast.parse(_TEXTS[module])
    return digest(meaning(tree)), list(_imports(tree, _FILES[module].relative_to(PACKAGE.parent).parts))


def meaning(node: object) -> object:
    """A syntax tree without its docstrings, and without the empty fields that newer Pythons add."""
    if isinstance(node, list):
        return [meaning(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # some versions pad an f-string's parts with empty ones
        return ["f", *(meaning(part) for part in node.values if getattr(part, "value", None) != "")]
    if isinstance(node, ast.AST):
        fields = {name: meaning(value) for name, value in ast.iter_fields(node)}
        return type(node).__name__, sorted(item for item in fields.items() if item[1])
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imports(node: ast.AST, file: tuple[str, ...]) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = ".".join(filter(None, [*file[: -node.level], node.module]))
        yield from (
            f"{base}.{alias.name}" if f"{base}.{alias.name}" in _FILES else base for alias in node.names
        )
    elif not isinstance(node, ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, file)
