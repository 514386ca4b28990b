"""Rank Russian words by how much their meaning has changed.

The public names are listed in `__init__.pyi`, and imported on first use, so that `semshift --help` stays quick.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
