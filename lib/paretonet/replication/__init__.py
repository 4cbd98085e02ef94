"""What notebooks share: many seeds with a cache, statistics, and figures that are fit to cite."""

import lazy_loader

# Names load on first use, from __init__.pyi, so that the command line and workers import little.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
