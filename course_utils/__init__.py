"""Helpers for the Rare Positives course. docs/reference.md describes every public name."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so a lesson pays only for
# the libraries it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
