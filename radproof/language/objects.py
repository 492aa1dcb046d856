"""Distributions, samples, maps and points, as a user declares them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from radproof import printing
from radproof.language.advice import UNDECIDED, like
from radproof.language.errors import IllFormed
from radproof.language.lowering import as_number, defers_errors, lower, node, to_sympy
from radproof.language.spaces import Declared, as_size, as_space, declare, maps_between
from radproof.language.typed import exact_arguments
from radproof.terms import Term, bare, bind, binder, build as b, carrier, factors, fresh, is_sample, space_of

# While an image's lambda is probed: the set that each undecided parameter turned out to be used in.
uses: ContextVar[dict[Term, Term] | None] = ContextVar("uses", default=None)
# The identities of the variables, other than samples, that `E` and `P` bind. `subs` may change their laws.
DRAWS: set[object] = set()


def is_draw(x: Term) -> bool:
    """Whether `E` and `P` bind this variable."""
    return is_sample(x) or (x.op == "var" and x.data in DRAWS)


def certain(name: str, declared: Term) -> Term:
    """The law or the space of a random variable, which no other may bear on."""
    if any(map(is_draw, declared.free)):
        raise IllFormed(
            f"{name} is independent of every other declaration, so {printing.text(declared)} can't be "
            "random: write it as a function of independent variables, or take a mean inside a mean"
        )
    return declared


class Law(Declared):
    """A distribution, declared or derived."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def misuse(self) -> str:
        return f"{self} is a distribution: write mean({self}, lambda x: ...), or draw a Sample from it"

    def members(self) -> Term:
        raise IllFormed(f"{self} is a distribution, not a space")

    @property
    def inputs(self) -> Law:
        """The law of the first factor."""
        return Law(b.marginal(self.term)) if carrier(self.term).op == "product" else self

    @exact_arguments
    def given(self, first: Any) -> Law:
        """The law of the other factors, where the first has this value."""
        space = carrier(self.term)
        if space.op != "product":
            raise IllFormed(f'{self} has one factor, so none can be given: use Distribution("D", X, Y)')
        inputs = binder("lam", "z", space, lambda z: b.proj(z, 0))
        others = binder("lam", "z", space, lambda z: b.tuple_of(*components(z)[1:]))
        law = b.given(self.term, inputs, like(lower(first), space.args[0]))
        return Law(b.push(law, others, b.product(*space.args[1:])))


class Distribution(Law):
    """Any distribution on the product of the spaces."""

    def __init__(self, name: str, *spaces: Any, bounded: bool = True) -> None:
        if not spaces:
            raise IllFormed(f'a distribution needs its space, as in Distribution("{name}", X)')
        listed = spaces[0] if len(spaces) == 1 else spaces
        super().__init__(declare(name, b.laws(as_space(listed), data=None if bounded else b.ANY)))


def as_law(law: object) -> Term:
    if not isinstance(law, Law):
        raise IllFormed(f'{law!r} is not a distribution: declare one with Distribution("D", X)')
    return law.term


class Points(Declared):
    """A sequence of points: a sample, or a part or view of samples."""

    # Where each point has a range of its own: that at an index. The term's space then only holds them all.
    range_at: Callable[[Term], Term] | None = None

    def __init__(self, term: Term, length: Term) -> None:
        self.term, self.length = term, length

    @classmethod
    def of(cls, length: Term, point: Callable[[Term], Term]) -> Points:
        return Points(binder("lam", "i", b.indices(length), point), length)

    def misuse(self) -> str:
        return (
            f"{self} is a sample: write mean({self}, lambda x: ...) for an average, total(...) for a sum, "
            f"{self}(i) for a point, and {self}.size for its size"
        )

    def members(self) -> Term:
        """All that the sample could be."""
        return space_of(self.term)

    def point(self, index: Term) -> Term:
        return b.app(bare(self.term), index)

    @property
    def size(self) -> Any:
        return to_sympy(self.length)

    @property
    def inputs(self) -> Points:
        """The first factor of the same draws."""
        if space_of(self.term).args[1].op != "product":
            return self
        return Points.of(self.length, lambda i: b.proj(self.point(i), 0))

    def split(self, size: Any) -> tuple[Points, Points]:
        """The first `size` points, and the rest."""
        first, rest = as_size(size), as_size(node(b.sub(self.length, as_size(size))))
        return Points.of(first, self.point), Points.of(rest, lambda i: self.point(b.add(first, i)))

    @exact_arguments
    def replaced(self, index: Any, *point: Any) -> Points:
        """The same points, but for the one at `index`."""
        at, new = as_number(index), like(b.tuple_of(*map(lower, point)), space_of(self.term).args[1])
        return Points(b.replaced(bare(self.term), at, new), self.length)

    @exact_arguments
    def spliced(self, later: Points, count: Any) -> Points:
        """The first `count` of these points, and then the later points of another sequence."""
        if space_of(as_points(later).term).args[0] != space_of(self.term).args[0]:
            raise IllFormed(f"{self} and {later} have two sizes, so they can't be spliced")
        return Points(b.splice(bare(self.term), bare(later.term), as_number(count)), self.length)

    def mapped(self, function: Any) -> Points:
        """The sequence of the values of `lambda i, x: ...` at each index and its point."""
        i = fresh("i", b.indices(self.length))
        parts = components(self.point(i))
        try:
            inspect.signature(function).bind(i, *parts)
        except TypeError:
            raise IllFormed(
                "mapped takes a lambda of an index and a point, as in `lambda i, x: ...`"
            ) from None
        return Points(bind("lam", i, lower(function(node(i), *map(surface, parts)))), self.length)

    def __call__(self, index: Any, *more: Any) -> Any:
        """The point at an index from 1 to `size`: a tuple, if the space has several factors."""
        point = self.point(as_number(index))
        for other in more:
            if space_of(point).op != "maps":
                raise IllFormed(f"{self} takes one index, and is given {1 + len(more)}")
            point = b.app(point, as_number(other))
        return handed(point)

    def copy(self, name: str) -> Points:
        raise IllFormed(f"{self} is not drawn on its own, so it has no copy: copy the sequence behind it")

    def before(self, index: Any) -> Past:
        """For `given=`: the variables before this index."""
        return Past(self, b.sub(as_number(index), 1))

    def upto(self, index: Any) -> Past:
        """For `given=`: the variables up to this index."""
        return Past(self, as_number(index))


@dataclass(frozen=True)
class Past:
    """The first variables of a sequence."""

    sequence: Points
    count: Term

    def misuse(self) -> str:
        return f"this part of {self.sequence} is for given=, as in E(term, given={self.sequence}.before(i))"


class Sample(Points):
    """`size` independent draws from a distribution, independent of every other sample."""

    def __init__(self, name: str, distribution: Law, size: Any) -> None:
        length = as_size(size)
        super().__init__(declare(name, b.draws(certain(name, as_law(distribution)), length)), length)

    def copy(self, name: str) -> Sample:
        """An independent copy, with the same law."""
        return Sample(name, Law(self.term.domain.args[0]), self.size)


class Signs(Sample):
    """A sample of uniform signs or, with `columns`, an array of them."""

    def __init__(self, name: str, size: Any, columns: Any = None) -> None:
        super().__init__(name, Law(b.SIGN if columns is None else b.draws(b.SIGN, as_size(columns))), size)


class Gaussians(Sample):
    """A sample of standard normal numbers or, with `columns`, an array of them."""

    def __init__(self, name: str, size: Any, columns: Any = None) -> None:
        law = b.GAUSSIAN if columns is None else b.draws(b.GAUSSIAN, as_size(columns))
        super().__init__(name, Law(law), size)


class Indices(Points):
    """The fixed sample 1, ..., m."""

    def members(self) -> Term:
        return b.indices(self.length)


def indices(size: Any) -> Indices:
    """The fixed sample 1, ..., size. It also serves as a space."""
    length = as_size(size)
    return Indices(Points.of(length, lambda i: i).term, length)


def as_points(sample: object) -> Points:
    if not isinstance(sample, Points):
        raise IllFormed(f'{sample!r} is not a sample: draw one with Sample("S", D, m)')
    return sample


def join(first: Points, second: Points) -> Points:
    """The points of one sample, and then those of another."""
    m, n = as_points(first).length, as_points(second).length

    def point(i: Term) -> Term:
        early = first.point(i)
        return b.ite(b.le(i, m), early, like(second.point(b.sub(i, m)), space_of(early)), data="pick")

    joined = Points.of(as_size(node(b.add(m, n))), point)
    return Points(b.notation("join", "(#1, #2)", joined.term, first.term, second.term), joined.length)


class Function(Declared):
    """A function that can be applied: a map, or a member of a class."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def misuse(self) -> str:
        return f"{self} is a function, not a number: apply it, as in {self}(x)"

    @defers_errors
    def __call__(self, *points: Any) -> Any:
        spaces = factors(space_of(self.term).args[0])
        if len(points) != len(spaces):
            takes = f"{self} takes {counted(len(spaces), 'argument')}, but is given {len(points)}"
            labelled = (len(spaces), len(points)) == (1, 2)
            raise IllFormed(takes + ": to leave a sample's labels out, write S.inputs" * labelled)
        args = [point.term if isinstance(point, Declared) else lower(point) for point in points]
        seen = uses.get()
        for arg, space in zip(args, spaces, strict=True):
            like(arg, space)
            if seen is not None and arg.op == "var" and arg.domain == UNDECIDED:
                seen.setdefault(arg, space)
        return handed(b.app(self.term, b.tuple_of(*args)))


class Map(Function):
    """Any function from the domain to the codomain. One that is `bounded` is so on bounded sets."""

    def __init__(self, name: str, domain: Any, codomain: Any, *, bounded: bool = True) -> None:
        super().__init__(declare(name, maps_between(domain, codomain, bounded)))


def Point(name: str, space: Any) -> Any:
    """Any one point of a space, or any one index."""
    return handed(declare(name, as_space(space)))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def components(point: Term, names: Sequence[str] = ()) -> list[Term]:
    """A point's factors, under the user's names for them."""
    parts = b.projections(point)
    for k, name in enumerate(names):
        if parts[k].op in ("app", "proj"):
            parts[k] = Term(parts[k].op, parts[k].args, parts[k].data, name)
    return parts


def surface(term: Term) -> Any:
    """What a user's lambda is handed for this term."""
    space = space_of(term)
    if space.op == "maps":
        return Function(term)
    return Law(term) if space.op in ("laws", "posteriors") else node(term)


def handed(point: Term, names: Sequence[str] = ()) -> Any:
    """A point for the user: a tuple, if its space has several factors."""
    parts = tuple(map(surface, components(point, names)))
    return parts[0] if len(parts) == 1 else parts
