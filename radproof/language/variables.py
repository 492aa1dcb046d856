"""Random variables, random sequences and named laws.

A `Random` on a space is a map of one hidden draw, and an `Independent` a map of each point of a hidden
sample. So all that is known of means and samples is known of them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from radproof.language.errors import IllFormed
from radproof.language.lambdas import parameter_names
from radproof.language.lowering import COPIERS, as_number, node
from radproof.language.objects import DRAWS, Law, Points, as_points, certain, handed, is_draw
from radproof.language.spaces import Vectors, as_size, as_space, declare
from radproof.language.typed import exact_arguments
from radproof.printing import text
from radproof.printing.draws import is_own
from radproof.terms import (
    Term,
    bare,
    bind,
    binder,
    build as b,
    carrier,
    fresh,
    is_continuum,
    space_of,
    substitute,
    widened,
)

# The hypotheses that a variable brings into each statement that mentions it.
STANDING: dict[Term, Term] = {}


@exact_arguments
def Bernoulli(p: Any) -> Law:
    """The law on {0, 1} that gives 1 with probability p."""
    return Law(b.bernoulli(as_number(p)))


@exact_arguments
def Uniform(a: Any, end: Any, /) -> Law:
    """The uniform law on the interval between two numbers, the first below the second."""
    return Law(b.uniform(b.interval(as_number(a), as_number(end))))


@exact_arguments
def Normal(mu: Any, sigma: Any = None) -> Law:
    """The normal law with this mean and standard deviation, or the standard one on a space of vectors."""
    if isinstance(mu, Vectors) != (sigma is None):
        raise IllFormed("write Normal(mu, sigma), with the standard deviation, or Normal(V) for vectors")
    if sigma is None:
        return Law(b.gaussian_vector(mu.term))
    centre, scale = as_number(mu), as_number(sigma)
    if (centre, scale) == (b.ZERO, b.ONE):
        return Law(b.GAUSSIAN)
    return Law(
        b.push(b.GAUSSIAN, binder("lam", "z", b.REALS, lambda z: b.add(centre, b.mul(scale, z))), b.REALS)
    )


def _drawn(name: str, law: Term) -> Term:
    DRAWS.add((x := declare(name, certain(name, law))).data)
    return x


def _values(name: str, space: Any) -> Term:
    if isinstance(space, Law):
        raise IllFormed(
            f'{name} needs a space, and {space} is a law: for draws from it, use Sample("{name}", ...)'
        )
    return certain(name, as_space(space))


def _hidden_law(name: str) -> Term:
    return declare(f"P_{name}", b.laws(declare(f"Omega_{name}", b.SPACES), data=b.OWN))


def Random(names: str, *spaces: Any) -> Any:
    """Variables with any joint law on these spaces, one for each name; or one draw from a law."""
    listed = names.replace(",", " ").split() if isinstance(names, str) else []
    if len(spaces) == 1 and isinstance(spaces[0], Law) and listed:
        draw = _drawn(", ".join(listed), spaces[0].term)
        if len(listed) not in (1, len(parts) if isinstance(parts := handed(draw), tuple) else 1):
            raise IllFormed(f"{spaces[0]} does not have a factor for each of {', '.join(listed)}")
        return handed(draw, listed[1:] and listed)
    if not listed or len(listed) != len(spaces) or any(isinstance(space, Law) for space in spaces):
        raise IllFormed('write Random("X", Reals), Random("X Y", Reals, Reals) or Random("X", law)')
    law = _hidden_law(listed[0])
    draw = _drawn(f"omega_{listed[0]}", law)
    maps = (b.maps(carrier(law), _values(listed[0], space), data=b.ANY) for space in spaces)
    found = [handed(b.app(declare(name, own), draw)) for name, own in zip(listed, maps, strict=True)]
    return found[0] if len(found) == 1 else tuple(found)


def draw_of(t: Term) -> Term | None:
    """The draw behind a declared random variable."""
    t = t.args[0] if t.op == "proj" else t
    t = t.args[1] if t.op == "app" and t.args[0].op == "var" else t
    return t if t.op == "var" and t.data in DRAWS else None


def _copy(t: Term, name: str | None) -> Any:
    if (draw := draw_of(t)) is None:
        if name is None:
            return node(t)
        raise IllFormed(f"{text(t)} is no declared random variable, so it has no copy")
    if not isinstance(name, str) or not name:
        raise IllFormed(f'an independent copy takes a name, as in {text(t)}.copy("Y")')
    is_hidden = is_own(draw.domain)
    new = substitute(t, {draw: _drawn(f"omega_{name}" if is_hidden else name, draw.domain)})
    return node(new)


COPIERS.append(_copy)


def _ranges(name: str, space: Any, size: Term) -> tuple[Term, Callable[[Term], Term] | None]:
    """A space that holds each variable of a sequence, and the space at an index if that varies."""
    if not callable(space) or isinstance(space, sympy.Basic | Points):
        return _values(name, space), None

    parameter_names(space, ["i"], f"{name}'s space")

    def at(i: Term) -> Term:
        return _values(name, space(node(i)))

    i = fresh("i", b.indices(size))
    if i in at(i).free and at(i).op not in ("finite", "ball") and not is_continuum(at(i)):
        raise IllFormed("a space that varies with the index is an Interval, a FiniteSet or a Ball")
    return (widened(at(i)), at) if i in at(i).free else (at(i), None)


def _has_finite_ends(at: Callable[[Term], Term] | None) -> bool:
    return at is not None and all(end.op != "infinity" for end in at(b.ONE).args)


class RandomSequence(Points):
    """A view of one `draw`."""

    draw: Term

    def copy(self, name: str) -> RandomSequence:
        """An independent copy, with the same law."""
        declare(name, b.SPACES)
        new = object.__new__(type(self))
        new.draw = _drawn(f"omega_{name}" if self.term != self.draw else name, self.draw.domain)
        new.term, new.length = substitute(self.term, {self.draw: new.draw}), self.length
        new.range_at = self.range_at
        if self.draw in STANDING:
            STANDING[new.draw] = substitute(STANDING[self.draw], {self.draw: new.draw})
        return new


class Independent(RandomSequence):
    """Independent variables, each with a law of its own. `space` may be `lambda i: Interval(a(i), b(i))`."""

    @exact_arguments
    def __init__(self, name: str, space: Any, size: Any) -> None:
        self.length, law = as_size(size), _hidden_law(name)
        places, (values, at) = b.indices(self.length), _ranges(name, space, self.length)
        domain = b.product(places, carrier(law))
        function = declare(name, b.maps(domain, values, data=None if _has_finite_ends(at) else b.ANY))
        self.draw = declare(f"omega_{name}", b.draws(law, self.length))
        self.term = binder("lam", "i", places, lambda i: b.app(function, b.tuple_of(i, b.app(self.draw, i))))
        self.range_at = at
        if at is not None:
            i, point = fresh("i", places), fresh("omega", carrier(law))
            inside = b.inside(b.app(function, b.tuple_of(i, point)), at(i))
            STANDING[function] = bind("forall", i, bind("forall", point, inside))


class Process(RandomSequence):
    """Variables with any joint law. `space` may be `lambda i: Interval(a(i), b(i))`."""

    @exact_arguments
    def __init__(self, name: str, space: Any, size: Any) -> None:
        self.length = as_size(size)
        places, (values, at) = b.indices(self.length), _ranges(name, space, self.length)
        law = declare(f"P_{name}", b.laws(b.maps(places, values), data=b.OWN))
        self.term = self.draw = _drawn(name, law)
        self.range_at = at
        if at is not None:
            each = binder("forall", "i", places, lambda i: b.inside(b.app(self.draw, i), at(i)))
            STANDING[self.draw] = each
            STANDING[law] = binder("forall", name, law, lambda x: substitute(each, {self.draw: x}))


def draw_behind(sequence: Points) -> Term | None:
    term = getattr(sequence, "draw", sequence.term)
    return term if is_draw(term) else None


def _determined(name: str, past: Any, space: Any, lag: int) -> Points:
    if not isinstance(past, Points) or draw_behind(past) is None:
        raise IllFormed(f"{name} follows a Process, an Independent or a Sample, and {past!r} is none")
    length, sequences = as_points(past).length, space_of(past.term)
    values, at = _ranges(name, space, length)
    domain = b.product(b.indices(length), sequences)
    function = declare(name, b.maps(domain, values, data=b.ANY))
    if at is not None:
        i, x = fresh("i", b.indices(length)), fresh("x", sequences)
        inside = b.inside(b.app(function, b.tuple_of(i, x)), at(i))
        STANDING[function] = bind("forall", i, bind("forall", x, inside))

    def point(i: Term) -> Term:
        return b.app(
            function, b.tuple_of(i, b.prefix(bare(past.term), b.sub(i, lag) if lag else i, sequences))
        )

    return Points.of(length, point)


@exact_arguments
def Adapted(name: str, past: Points, space: Any) -> Points:
    """Any sequence whose variable i is a function of the first i variables of `past`."""
    return _determined(name, past, space, 0)


@exact_arguments
def Predictable(name: str, past: Points, space: Any) -> Points:
    """Any sequence whose variable i is a function of the first i - 1 variables of `past`."""
    return _determined(name, past, space, 1)


def standing(terms: list[Term]) -> list[Term]:
    """The hypotheses that the declarations of these terms' variables make."""
    free = frozenset().union(*(t.free for t in terms))
    declared = {x.data for x in STANDING}
    for x in free:
        if x.data in declared and x not in STANDING:
            raise IllFormed("subs can't change a sequence whose space varies with the index: declare another")
    found = [claim for x, claim in STANDING.items() if x in free and claim not in terms]
    return [*found, *standing([*terms, *found])] if found else []
