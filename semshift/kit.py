"""What a plugin may import beside `semshift` itself. The names are listed in `kit.pyi`, and in docs/plugins.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("semshift", __file__)
