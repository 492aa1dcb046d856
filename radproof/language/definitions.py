"""Definitions in the other terms: the `@notation` decorator, and those that come with radproof."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import sympy

from radproof.language.binders import inf, mean, sup
from radproof.language.classes import Class, Image, as_class, image, subclass, width
from radproof.language.errors import IllFormed
from radproof.language.expectations import E, variance_of
from radproof.language.lowering import defers_errors, lower, node
from radproof.language.objects import Gaussians, Law, Points, Sample, Signs, as_points
from radproof.language.spaces import Declared
from radproof.language.words import indicator
from radproof.printing.tex import lost_command
from radproof.terms import Term, build as b


def _recorded(function: Any, name: str, latex: str) -> b.Notation:
    return (b.Notation if function.__module__ == __name__ else b.UsersNotation)(name, latex)


def _shown(argument: Any) -> Term:
    """An argument of a notation, for print."""
    if isinstance(argument, Declared):
        return argument.term
    if isinstance(argument, sympy.Basic | int | float) and not isinstance(argument, sympy.Set | bool):
        return lower(argument)
    name = getattr(argument, "__name__", "<lambda>" if callable(argument) else str(argument))
    symbol = getattr(argument, "symbol", None)
    return Term("label", (), _recorded(argument, name, symbol) if isinstance(symbol, str) else (name, None))


class Defined(Class):
    """A class that prints as its notation."""

    def __init__(self, meaning: Class, show: Callable[[Term], Term]) -> None:
        self.meaning, self.show = meaning, show

    @property
    def term(self) -> Term:  # type: ignore[override]
        return self.show(self.meaning.term)

    def over(self, op: str, name: str, body: Callable[[Any], Term]) -> Term:
        if isinstance(self.meaning, Image):
            return self.meaning.over(op, name, body)
        return super().over(op, name, body)

    def choose(self) -> tuple[Term, Any]:
        return self.meaning.choose()


def notation(latex: str, *, symbol: str | None = None) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a Python function a definition, which prints as `latex` with #1, #2, ... for its arguments.

    `symbol` is its LaTeX where the function itself is an argument, as a loss is.
    """
    if not isinstance(latex, str) or not isinstance(symbol, str | None):
        raise IllFormed(r'notation takes its LaTeX, as in @notation(r"\bar R(#1)")')
    if command := lost_command(f"{latex} {symbol or ''}"):
        raise IllFormed(f'Python reads {command} as an escape: write the LaTeX as a raw string, r"..."')

    def define(function: Callable[..., Any]) -> Callable[..., Any]:
        signature, doc = inspect.signature(function), inspect.getdoc(function)
        last = max(map(int, re.findall(r"(?<!\\)#([1-9])", latex)), default=0)
        variadic = any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in signature.parameters.values())
        if last > len(signature.parameters) and not variadic:
            raise IllFormed(f"the notation has #{last}, but {function.__name__} has no argument {last}")

        @defers_errors
        @wraps(function)
        def defined(*args: Any, **kwargs: Any) -> Any:
            try:
                call = signature.bind(*args, **kwargs)
            except TypeError:
                raise IllFormed(f"write {function.__name__}({', '.join(signature.parameters)})") from None
            call.apply_defaults()
            value = function(*args, **kwargs)

            def show(body: Term) -> Term:
                arguments = map(_shown, (*call.args, *call.kwargs.values()))
                return Term(
                    "notation", (body, *arguments), _recorded(function, function.__name__, latex), doc
                )

            return Defined(value, show) if isinstance(value, Class) else node(show(lower(value)))

        defined.symbol = symbol  # type: ignore[attr-defined]
        return defined

    return define


@notation(r"\ell_{0\text{-}1}(#1, #2)", symbol=r"\ell_{0\text{-}1}")
def zero_one(y: Any, p: Any) -> Any:
    """The zero-one loss."""
    return indicator(sympy.Ne(y, p, evaluate=False))


@defers_errors
def risk(loss: Any, f: Any, source: Law | Points) -> Any:
    """The mean loss of a predictor, under a distribution or on a sample."""
    if isinstance(source, Law | Points) and width(source) != 2:
        raise IllFormed(f'a risk needs labelled examples, and {source} has none: use Distribution("D", X, Y)')
    if isinstance(f, Declared):
        return _risk(loss, f, source)
    return mean(source, lambda x, y: loss(y, f(x)))


@notation(r"\operatorname{er}^{#1}_{#3}[#2]")
@wraps(risk, assigned=("__name__", "__doc__"))
def _risk(loss: Any, f: Any, source: Law | Points) -> Any:
    return mean(source, lambda x, y: loss(y, f(x)))


@notation(r"#1\circ #2")
def loss_class(loss: Any, functions: Class) -> Class:
    """The loss of each member, as a function of an example."""
    return image(functions, lambda f: lambda x, y: loss(y, f(x)))


def _correlation(functions: Class, sample: Points, noise: Points) -> Any:
    name = noise.term.name
    body: Callable[[Any], Any]
    body = (lambda f: lambda r, *z: r * f(*z)) if name == "r" else (lambda f: lambda g, *z: g * f(*z))
    return E(sup(as_class(functions), lambda f: mean(noise, sample, body(f))), noise)


@notation(r"R_{#2}(#1)")
def empirical_rademacher(functions: Class, sample: Points) -> Any:
    """The empirical Rademacher average."""
    return _correlation(functions, sample, Signs("r", as_points(sample).size))


@notation(r"R_{#3,#2}(#1)")
def rademacher(functions: Class, distribution: Law, size: Any) -> Any:
    """The Rademacher average."""
    sample = Sample("S", distribution, size)
    return E(empirical_rademacher(functions, sample), sample)


@notation(r"G_{#2}(#1)")
def empirical_gaussian(functions: Class, sample: Points) -> Any:
    """The empirical Gaussian average."""
    return _correlation(functions, sample, Gaussians("g", as_points(sample).size))


@notation(r"G_{#3,#2}(#1)")
def gaussian(functions: Class, distribution: Law, size: Any) -> Any:
    """The Gaussian average."""
    sample = Sample("S", distribution, size)
    return E(empirical_gaussian(functions, sample), sample)


@defers_errors
def variance(source: Any, function: Any = None, *, given: Any = None) -> Any:
    """The variance of a random number; or of a function, under a distribution or on a sample (with 1/m)."""
    if function is None:
        return variance_of(source, given)
    if given is not None:
        raise IllFormed("given= goes with a random number, as in variance(X, given=Y)")
    if isinstance(source, sympy.Basic):
        raise IllFormed("variance takes one random number: write covariance(X, Y), or variance(X, given=Y)")
    if isinstance(function, Declared):
        return _variance(source, function)
    centre = mean(source, function)
    return mean(source, wraps(function)(lambda *z: (function(*z) - centre) ** 2))


@notation(r"\operatorname{Var}_{#1}[#2]")
@wraps(variance, assigned=("__name__", "__doc__"))
def _variance(source: Law | Points, function: Any) -> Any:
    return variance(source, lambda *z: function(*z))


def minimisers(functions: Any, objective: Any) -> Class:
    """Every member at which the objective is least. There may be several, or none."""
    return subclass(functions, lambda f: objective(f) <= inf(functions, lambda g: objective(g)))
