"""Spaces, as a user declares them, and what all declarations share."""

from __future__ import annotations

from collections import deque
from typing import Any, NoReturn

import sympy

from radproof import printing
from radproof.language.errors import IllFormed
from radproof.language.lowering import as_number, is_parameter, node, to_sympy
from radproof.language.typed import as_typed, exact_arguments
from radproof.terms import Misuse, Term, build as b, fresh, subterms

# The latest spaces of vectors, among which an image's domain is looked for.
VECTOR_SPACES: deque[Term] = deque(maxlen=8)
_NO_SPACE = "{!r} is not a space: use a Space, Vectors, Ball, Interval, FiniteSet or Reals"
_ENDS = {sympy.oo: b.INFINITY, -sympy.oo: b.MINUS_INFINITY}


class Declared:
    """An object that is no number. `term` is what it stands for."""

    term: Term

    def __repr__(self) -> str:
        return printing.text(self.term)

    def _repr_latex_(self) -> str:
        return f"${printing.latex(self.term)}$"

    def misuse(self) -> str:
        """What to tell a user who took this for a number or a Python container."""
        return f"{self} is a space: range over it, as in forall({self}, lambda x: ...)"

    def members(self) -> Term:
        """The set that it stands for where a space is wanted."""
        raise IllFormed(_NO_SPACE.format(self))

    def _refuse(self, *_: object) -> NoReturn:
        raise IllFormed(self.misuse())

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __pow__ = __rpow__ = __neg__ = __abs__ = __le__ = __lt__ = __ge__ = __gt__ = _refuse
    __getitem__ = _sympy_ = _refuse


def declare(name: object, domain: Term) -> Term:
    if not isinstance(name, str) or not name:
        raise IllFormed(f'a declaration takes its name first, as in Space("X"), not {name!r}')
    return fresh(name, domain)


def norm_order(p: object) -> b.Order:
    if isinstance(p, str):
        if p not in ("op", "fro"):
            raise IllFormed(f'a norm is a number from 1 on, oo, "op" or "fro", not {p!r}')
        return p
    if p == sympy.oo:
        return "oo"
    order = as_number(p)
    if order.op == "num" and order.data < 1:
        raise IllFormed(f"the order of a norm is at least 1, not {p}")
    return {b.ONE: 1, b.num(2): 2}.get(order, order)


def as_size(size: Any) -> Term:
    term = as_number(size)
    value = to_sympy(term)
    if value.is_positive is False or (not value.is_integer and all(map(is_parameter, term.free))):
        raise IllFormed(
            f"a size is a positive integer, and {size} may not be: "
            'use Symbol("m", integer=True, positive=True)'
        )
    # Samples of sizes `2*m` and `m + m` have one size.
    is_polynomial = all(t.op in ("num", "add", "mul") or is_parameter(t) for t in subterms(term))
    return as_number(value) if is_polynomial else term


class _Set(Declared):
    def members(self) -> Term:
        return self.term


class Space(_Set):
    """Any non-empty set."""

    def __init__(self, name: str) -> None:
        self.term = declare(name, b.SPACES)


class Vectors(_Set):
    """The real vectors of any dimension, or of the dimension given."""

    def __init__(self, name: str, dimension: Any = None) -> None:
        self.term = declare(
            name, b.vector_spaces() if dimension is None else b.vector_spaces(as_size(dimension))
        )
        VECTOR_SPACES.append(self.term)

    @property
    def dimension(self) -> Any:
        return to_sympy(b.size_of(self.term))

    @property
    def zero(self) -> Any:
        return node(b.origin(self.term))


def as_vectors(space: object) -> Term:
    if not isinstance(space, Vectors):
        raise IllFormed(f'{space!r} is not a space of vectors: declare one with Vectors("V")')
    return space.term


class Ball(_Set):
    """The vectors of a space whose norm is at most `radius`."""

    @exact_arguments
    def __init__(self, vectors: Vectors, radius: Any, norm: Any = 2) -> None:
        space = as_vectors(vectors)
        try:
            self.term = b.ball(space, as_number(radius), b.named_order(space, norm_order(norm)))
        except Misuse as misuse:
            raise IllFormed(misuse.cause.format(vectors)) from None


class Subset(_Set):
    """Any non-empty, bounded subset of a space."""

    def __init__(self, name: str, space: Any) -> None:
        self.term = declare(name, b.classes(as_space(space)))


class Range(_Set):
    """The whole numbers from one to another, where there may be none or infinitely many."""

    def __init__(self, term: Term) -> None:
        self.term = term


def maps_between(domain: Any, codomain: Any, bounded: bool) -> Term:
    """On finitely many indices, every map is bounded, though a class of them need not be."""
    places = as_space(domain)
    return b.maps(places, as_space(codomain), data=None if bounded or places.op == "indices" else b.ANY)


class Maps(_Set):
    """The set of all maps from the domain to the codomain."""

    def __init__(self, domain: Any, codomain: Any) -> None:
        self.term = maps_between(domain, codomain, bounded=False)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | sympy.Expr)


def as_space(space: Any) -> Term:
    """The set for a space, a sympy set of numbers, a sample (all that it could be) or a list of these."""
    if isinstance(space, list | tuple | set) and space and all(map(_is_number, space)):
        listed = ", ".join(sorted(map(str, space)) if isinstance(space, set) else map(str, space))
        ranged = f"Interval({listed}) for a range, or " * (len(space) == 2 and not isinstance(space, set))
        raise IllFormed(f"{space} is not a space: write {ranged}FiniteSet({listed}) for just these values")
    if isinstance(space, list | tuple) and space:
        return b.product(*map(as_space, space))
    if isinstance(space, Declared):
        return space.members()
    if space == sympy.EmptySet:
        raise IllFormed("this set is empty: is the interval the wrong way round?")
    if space is sympy.Reals:
        return b.REALS
    if isinstance(space, sympy.Interval | sympy.FiniteSet):
        typed = as_typed(space)
        if typed.func is sympy.FiniteSet:
            return b.finite(*dict.fromkeys(map(as_number, typed.args)))
        lo, hi = (_ENDS[end] if end in (sympy.oo, -sympy.oo) else as_number(end) for end in typed.args[:2])
        return b.interval(lo, hi, *map(bool, typed.args[2:]))
    for known, least in (
        (sympy.Integers, b.MINUS_INFINITY),
        (sympy.Naturals0, b.ZERO),
        (sympy.Naturals, b.ONE),
    ):
        if space is known:
            return b.interval(least, b.INFINITY, whole=True)
    raise IllFormed(_NO_SPACE.format(space))
