"""Prove, refute and typeset learning-theory bounds from one declarative statement.

`__init__.pyi` lists the public names. Each is imported on first use, so that `--help` loads no sympy.
"""

import sys
from importlib.util import find_spec
from types import ModuleType

import lazy_loader

from radproof.display import Displayed

__getattr__, __dir__, _public = lazy_loader.attach_stub(__name__, __file__)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing the subpackage `check` or `models` would replace the function of that name.
        if not (name in _public and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> object:
        """A word that a family of operations spells is public even before the stub lists it."""
        if not name.startswith("_") and find_spec(f"{__name__}.{name}") is None:
            from radproof.terms import WORDS

            if name in WORDS:
                from radproof.language import words

                return getattr(words, name)
        raise AttributeError(f"radproof has no attribute {name}")

    @property
    def __all__(self) -> list[str]:
        """What a theorem file needs. The rest would hide sympy's `solve` and `simplify`, and load slowly."""
        from radproof import language, terms

        return sorted({*language.__all__, *terms.WORDS, "check"})


def _render(value, media):
    from radproof.reports import notebook

    return notebook.render(value, media)


sys.modules[__name__].__class__ = _Package
Displayed.render = _render
