"""Neural networks in multi-objective evolutionary optimisation: two papers replicated."""

import lazy_loader

# Names load on first use, from __init__.pyi, so that the command line starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
