"""Running a theorem file as a module, beside its neighbours."""

from __future__ import annotations

import ast
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import sympy

from radproof.check.advice import GUARD, LARGEST_FILE, STATEMENTS, as_slip
from radproof.errors import InputError
from radproof.language.decimals import HELPERS, Exactly
from radproof.language.errors import IllFormed, deferred
from radproof.language.lowering import defers_errors
from radproof.language.typed import stating


class _Guarding(ast.NodeTransformer):
    """Wraps each `claim`, `given` and `proof`, so that a slip there spoils its statement alone."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if getattr(node.func, "id", getattr(node.func, "attr", None)) in STATEMENTS:
            for keyword in node.keywords:
                # A lambda would keep the name that `:=` binds to itself.
                binds = any(isinstance(part, ast.NamedExpr) for part in ast.walk(keyword.value))
                if keyword.arg in ("claim", "given", "proof", "law") and not binds:
                    later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), keyword.value)
                    call = ast.Call(ast.Name(GUARD, ast.Load()), [later], [])
                    keyword.value = ast.copy_location(call, keyword.value)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.ClassDef:
        """A lambda can't see the names of a class body."""
        return node


@defers_errors
def _guard(part: Callable[[], Any]) -> Any:
    before, outside = len(deferred.get() or []), stating.set(True)
    try:
        value = part()
    except (AttributeError, TypeError, RecursionError, sympy.SympifyError) as error:
        value = as_slip(error)
    finally:
        stating.reset(outside)
    # The first slip is the cause of what follows, and sympy may have simplified its trace away.
    for slip in (*(deferred.get() or [])[before:], value):
        if isinstance(slip, IllFormed):
            raise slip
    return value


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Always from the source: Python's bytecode cache misses an edit made within a second."""
        if Path(self.path).stat().st_size > LARGEST_FILE:
            raise InputError(f"{self.path} is larger than the limit of {LARGEST_FILE:,} bytes")
        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        tree = _Guarding().visit(Exactly(decode_source(source)).visit(tree))
        return compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(HELPERS, **{GUARD: _guard})
        super().exec_module(module)


class Folder:
    """The modules of one folder. They are in `sys.modules` only while one of its files loads, so two
    folders may each have a `common.py`, and the next run sees every edit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.modules: dict[str, ModuleType] = {}

    def run(self, file: Path) -> ModuleType:
        """The module for a file in this folder or its packages, which is run at most once."""
        name = ".".join(file.relative_to(self.path).with_suffix("").parts)
        with self._importable():
            if file.suffix == ".py" and "." not in file.stem and self._owns(name.partition(".")[0]):
                return importlib.import_module(name)
            # Its name is another module's, as with `random.py`, or no module's.
            name = f"{file.stem} ({file})"
            spec = spec_from_file_location(name, file, loader=_Loader(name, str(file)))
            if spec is None or spec.loader is None:
                raise InputError(f"can't load {file}")
            module = sys.modules[name] = self.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            return module

    def _owns(self, top: str) -> bool:
        taken = top in sys.modules or top in sys.stdlib_module_names
        return top in self.modules or not (
            taken or (self.path / top).is_dir() and (self.path / f"{top}.py").exists()
        )

    @contextmanager
    def _importable(self) -> Iterator[None]:
        entry, before = str(self.path), set(sys.modules)
        sys.modules.update(self.modules)
        sys.path.insert(0, entry)
        sys.path_importer_cache[entry] = _Finder(entry)
        try:
            yield
        finally:
            if entry in sys.path:
                sys.path.remove(entry)
            for cached in [
                key for key, finder in sys.path_importer_cache.items() if isinstance(finder, _Finder)
            ]:
                del sys.path_importer_cache[cached]
            for name in set(sys.modules) - before:
                top = name.partition(".")[0]
                if name in self.modules or (top not in before and self._holds(top, sys.modules[name])):
                    self.modules[name] = sys.modules.pop(name)

    def _holds(self, top: str, module: ModuleType) -> bool:
        places = [getattr(module, "__file__", None) or "", *vars(module).get("__path__", ())]
        return any(
            Path(p) == self.path / f"{top}.py" or Path(p).is_relative_to(self.path / top) for p in places
        )


class _Finder(FileFinder):
    """Finds a file's neighbours, but lets none of them stand in for a module of the standard library."""

    def __init__(self, path: str) -> None:
        super().__init__(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (_Loader, [".py"]))

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> Any:
        spec = None if fullname in sys.stdlib_module_names else super().find_spec(fullname, target)
        for package in (spec and spec.submodule_search_locations) or ():
            sys.path_importer_cache[package] = _Finder(package)
        return spec
