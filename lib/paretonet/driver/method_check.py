"""Refusing what is not a method, for every way into the loop."""


def check_method(method: object) -> None:
    if isinstance(method, type) or not hasattr(method, "search"):
        raise TypeError(f"method must be one such as pn.NSGA2(), with its brackets, not {method!r}")
