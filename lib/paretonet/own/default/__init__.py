"""The default method of `optimize`. It is ours, and no part of the replication."""

from paretonet.own.default.guided import Guided

__all__ = ["Guided"]
