"""Whatever a theorem file raises, told at the user's line and with what to write instead."""

from __future__ import annotations

import os
import re
import sys
import sysconfig
import traceback
from contextlib import suppress
from pathlib import Path

import sympy

from radproof import language, theorems
from radproof.errors import InputError, suggestion
from radproof.files import LIBRARY
from radproof.language.advice import OF_MATRICES
from radproof.language.errors import IllFormed, Place
from radproof.language.lowering import ValueNode, lower
from radproof.language.statements import Statement
from radproof.terms import build as b

# A name that the loader puts in each module that it runs.
GUARD = "__radproof_guard__"

STATEMENTS = tuple(kind.__name__ for kind in Statement.__subclasses__() if kind.__name__ in language.__all__)
LARGEST_FILE = 10_000_000

# What Python or sympy says of a slip, and what we say.
_ADVICE = {
    r"truth value of Relational": (
        "a claim has no truth value in Python: write And(0 < x, x < 1) for `0 < x < 1`; And, Or and Not for "
        "`and`, `or` and `not`; Max and Min for `max` and `min`; and indicator or Piecewise for `if`"
    ),
    r"'Exp1' object is not (callable|subscriptable)": (
        "this E is sympy's number e: import E from radproof, after the imports from sympy"
    ),
    r"type\.__new__\(\) argument": (
        "this FunctionClass is sympy's: import it from radproof, after the imports from sympy"
    ),
    r"Cannot convert expression to float|loop of ufunc": (
        "the functions of math and numpy need numbers: use sympy's, as in `from sympy import exp, log, sqrt`"
    ),
    r"for \^": "write a power with `**`, not `^`",
    r"for [&|]": "join claims with And(p, q) or Or(p, q)",
    r"(unsupported operand|not supported between).*'(function|FunctionClass)'": (
        "a Python function stands where a number should. Declare beta, gamma, N and the like as Symbols, or "
        "they are sympy's functions; and write exp(1) for e, since E is the expectation"
    ),
    r"unsupported operand.*'(\w*Than|Equality|Unequality|ClaimNode|And|Or)'|Relational cannot be used": (
        "a claim is not a number: for 1 or 0, write indicator(...)"
    ),
    r"'function' object is not subscriptable": "write E(...) and P(...) with round brackets",
    r"'(int|float|Symbol|Integer|Rational|Half|Add|Mul|Pow)' object is not callable": (
        "a number can't be applied: to multiply, write `*`"
    ),
    r"(not|should be) a matrix": f"sympy's functions of matrices don't apply here: {OF_MATRICES}",
    r"for @: .*'Pow'": f"a matrix can't be raised to a power: {OF_MATRICES}",
    r"'Auto' object is not callable": "write proof=auto, with no brackets",
    r"has no len\(\)": "write S.size for a sample's size, and card(F) for a class's",
    r"Invalid (NaN comparison|comparison of non-real)": (
        "this term is undefined: it divides by zero, or takes a root or logarithm of a negative"
    ),
    r"^Statement\.__init__": 'write a statement as Lemma("label", given=[...], claim=..., proof=...)',
}


def as_slip(error: BaseException) -> IllFormed:
    """The error at the user's innermost line. Its place has no file if no line of theirs was running."""
    if isinstance(error, IllFormed):
        return error
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).exists():
        return IllFormed(f"{type(error).__name__}: {error.msg}", Place(error.filename, error.lineno or 1))
    installed = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    installed += [Path(__file__).parent.parent, Path(sympy.__file__).parent]
    place, names = Place("", 0), []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        foreign = file.startswith("<") or any(map(Path(file).is_relative_to, installed))
        if GUARD in frame.f_globals or not foreign:
            place, names = Place(file, line), [*frame.f_locals, *frame.f_globals]
    return IllFormed(_cause(error, names), place)


def _cause(error: BaseException, names: list[str]) -> str:
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, SystemExit):
        return 'the file exits while it loads: put that under `if __name__ == "__main__":`'
    if isinstance(error, RecursionError):
        return "this is nested too deeply, or a function here calls itself without end"
    if isinstance(error, NameError) and error.name:
        return f"{said}.{_for_unknown_name(error.name, names)}"
    if isinstance(error, AttributeError) and isinstance(error.obj, sympy.Expr) and error.obj.has(ValueNode):
        instead = OF_MATRICES if _is_matrix(error.obj) else "operations are functions, as in norm(v)"
        return f"{error.obj} has no `.{error.name}`: {instead}"
    if isinstance(error, AttributeError) and error.name:
        return f"{said}.{suggestion(error.name, dir(error.obj))}"
    if isinstance(error, ImportError) and (wanted := re.match(r"cannot import name '(\w+)'", str(error))):
        return f"{error.name} has no `{wanted[1]}`.{_for_wrong_import(wanted[1], str(error.name))}"
    advice = next((advice for sign, advice in _ADVICE.items() if re.search(sign, str(error))), None)
    if advice is None or not isinstance(error, TypeError):
        return said
    return f"{advice} ({error})".replace("Statement.__init__() ", "") if "keyword" in said else advice


def _is_matrix(value: sympy.Expr) -> bool:
    with suppress(IllFormed):
        return b.is_matrix(lower(value))
    return False


def library_folder() -> Path:
    return Path(theorems.__path__[0])


def file_stating(name: str, folder: Path) -> Path | None:
    """The first file in a folder whose text gives a statement this name. No file is run."""
    stated = re.compile(os.fsencode(rf"(?m)^{re.escape(name)} *= *({'|'.join(STATEMENTS)})\("))
    for file in sorted(folder.glob("*.py")):
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= LARGEST_FILE and stated.search(file.read_bytes()):
                return file
    return None


def _package_of(name: str) -> str | None:
    if name in language.__all__:
        return "radproof"
    if topic := file_stating(name, library_folder()):
        return f"{LIBRARY}.{topic.stem}"
    # By these names of sympy's, a user almost always means a symbol or a declaration of their own.
    return "sympy" if name in sympy.__all__ and len(name) > 1 and name not in ("beta", "gamma") else None


def _for_unknown_name(name: str, names: list[str]) -> str:
    if package := _package_of(name):
        return f" Add `from {package} import {name}`"
    return suggestion(name, [*names, *language.__all__])


def _for_wrong_import(name: str, module: str) -> str:
    if (package := _package_of(name)) not in (None, module):
        return f" Write `from {package} import {name}`"
    return suggestion(name, dir(sys.modules.get(module)))
