"""In a checkout, this gives way to the top-level `theorems/`. A wheel has that folder here instead."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_checkout = str(Path(__file__).resolve().parent.parent)
_spec = PathFinder.find_spec(__name__, [_checkout])
if _spec is None or _spec.loader is None:
    raise ModuleNotFoundError(f"{_checkout} has no folder `theorems`: install radproof again", name=__name__)
sys.modules[__name__] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
