"""Function classes, declared and built."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NoReturn

import sympy

from radproof.language.advice import UNDECIDED, like
from radproof.language.errors import IllFormed, deferred
from radproof.language.lambdas import applied, default_names, parameter_names
from radproof.language.lowering import as_claim, lower, node
from radproof.language.objects import Indices, Law, Points, as_law, components, surface, uses
from radproof.language.spaces import VECTOR_SPACES, Ball, Declared, Vectors, as_space, declare
from radproof.language.typed import exact_arguments
from radproof.terms import (
    OPERATIONS,
    Term,
    bind,
    binder,
    build as b,
    envelope,
    fresh,
    same_sort,
    sort_of,
    space_of,
    subterms,
    variables,
)

Body = Callable[[Any], Term]


class Class(Declared):
    """A non-empty set of functions."""

    def __or__(self, other: Class) -> Class:
        return Union(self, as_class(other))

    def misuse(self) -> str:
        return (
            f"{self} is a class: range over its members, as in sup({self}, lambda f: ...), or build another "
            f"class, as in image({self}, lambda f: lambda x: 2 * f(x))"
        )

    def __call__(self, *_: object) -> NoReturn:
        self._refuse()

    def over(self, op: str, name: str, body: Body) -> Term:
        """The binder `op` over the members."""
        return binder(op, name, self.term, lambda member: body(surface(member)))

    def choose(self) -> tuple[Term, Any]:
        """A variable that picks a member, and that member."""
        choice = fresh("f", self.term)
        return choice, surface(choice)


def as_class(functions: object) -> Class:
    if not isinstance(functions, Class):
        raise IllFormed(f'{functions!r} is not a class: declare one with FunctionClass("F", X, Reals)')
    return functions


class FunctionClass(Class):
    """Any non-empty set of functions from the domain to the codomain, or any such subset of `within`."""

    def __init__(
        self,
        name: str,
        domain: Any = None,
        codomain: Any = None,
        *,
        within: Class | None = None,
        bounded: bool = True,
    ) -> None:
        if (within is None) == (domain is None or codomain is None):
            raise IllFormed(f'write FunctionClass("{name}", X, Reals), or FunctionClass("{name}", within=F)')
        if within is None:
            members = b.maps(as_space(domain), as_space(codomain), data=None if bounded else b.ANY)
        elif bounded or isinstance(within, FunctionClass):
            members = as_class(within).term
        else:
            raise IllFormed(f"a class within {within} is taken to be bounded: leave out bounded=False")
        self.term = declare(name, b.classes(members))


class Derived(Class):
    """A class given by its term."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Union(Class):
    def __init__(self, *parts: Class) -> None:
        self.parts = parts

    @cached_property
    def term(self) -> Term:  # type: ignore[override]
        first, second = (envelope(part.term) for part in self.parts)
        if not same_sort(first, second) or (first.op == "maps" and first.args[0] != second.args[0]):
            raise IllFormed("the classes of a union must have one domain, and values of one sort")
        return b.union(*(part.term for part in self.parts))

    def over(self, op: str, name: str, body: Body) -> Term:
        join = OPERATIONS[op].over_union
        return (
            join(*(part.over(op, name, body) for part in self.parts))
            if join
            else super().over(op, name, body)
        )


class Image(Class):
    """The functions, vectors or numbers that `build` makes from each choice of members.

    The functions' domain is rarely declared, so a binder hands its lambda the built Python function itself.
    Only `term`, for counting and for print, has to infer a domain.
    """

    def __init__(self, sources: Sequence[Any], build: Any, domain: Term | None) -> None:
        self.sources, self.build, self.domain = sources, build, domain
        self.names = parameter_names(build, list("fghkuv"[: len(sources)]), "image")

    def member(self, chosen: Sequence[Any]) -> Any:
        function = self.build(*chosen)
        if not _is_function(function):
            if sort_of(value := lower(function)) == "claim":
                raise IllFormed("the lambda of image returns a claim: to select members, use subclass")
            return node(value)

        def checked(*points: Any) -> Any:
            parameter_names(function, default_names(len(points)), "image's member")
            return function(*points)

        checked.__wrapped__ = function  # type: ignore[attr-defined]
        return checked

    def over(self, op: str, name: str, body: Body) -> Term:
        return nested(op, self.sources, self.names, lambda chosen: body(self.member(chosen)))

    def choose(self) -> tuple[Term, Any]:
        sets = [as_set(source) for source in self.sources]
        choice = fresh(", ".join(self.names), b.product(*sets))
        chosen = [choice] if len(sets) == 1 else components(choice, self.names)
        return choice, self.member([surface(part) for part in chosen])

    @cached_property
    def term(self) -> Term:  # type: ignore[override]
        choice, function = self.choose()
        if not _is_function(function):
            return bind("image", choice, lower(function))
        known = [x for x in variables([choice]) if b.is_vector_space(x)]
        point, value = applied(function, self.domain or _inferred_domain(function, known), "image's member")
        return bind("image", choice, bind("lam", point, value))


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, sympy.Basic)


def _inferred_domain(function: Any, known: Sequence[Term]) -> Term:
    """As its uses show it, or else the one choice of spaces of vectors that makes sense of the body."""
    token = deferred.set(None)
    try:
        try:
            domain = _domain_by_uses(function)
            applied(function, domain, "image's member")
        except IllFormed:
            spaces = [*dict.fromkeys([*VECTOR_SPACES, *known]), b.REALS]
            count, fitting = len(inspect.signature(inspect.unwrap(function)).parameters), []
            for choice in itertools.product(spaces, repeat=count) if count < 3 else ():
                with suppress(IllFormed):
                    applied(function, b.product(*choice), "image's member")
                    fitting.append(b.product(*choice))
            if len(fitting) != 1:
                raise
            return fitting[0]
        return domain
    finally:
        deferred.reset(token)


def _domain_by_uses(function: Any) -> Term:
    """Each parameter ranges over the set that the body first uses it in, or else over the reals."""
    inner = inspect.unwrap(function)
    if isinstance(inner, Declared):
        return envelope(inner.term.domain).args[0]
    probes = [fresh(name, UNDECIDED) for name in inspect.signature(inner).parameters]
    seen: dict[Term, Term] = {}
    token = uses.set(seen)
    try:
        value = lower(function(*map(node, probes)))
    finally:
        uses.reset(token)
    vectors = [x for x in value.free if x.domain.op == "vector_spaces"]
    for part in subterms(value):
        if part.op in ("dot", "norm") and len(vectors) == 1:
            seen |= {probe: vectors[0] for probe in probes if probe in part.args and probe not in seen}
    return b.product(*(seen.get(probe, b.REALS) for probe in probes))


def image(*arguments: Any, on: Any = None) -> Class:
    """The class built from each choice of members of classes, or of points of spaces.

    `on` names the domain of its functions where the lambda does not show it.
    """
    if len(arguments) < 2:
        raise IllFormed("write image(F, lambda f: lambda x: ...)")
    return Image(arguments[:-1], arguments[-1], None if on is None else as_space(on))


def _dot(w: Any, x: Any) -> Any:
    return node(b.dot(lower(w), like(lower(x), space_of(lower(w)))))


class LinearClass(Image):
    """The functions x -> w.x on a space of vectors, for the w of norm at most `radius`."""

    @exact_arguments
    def __init__(self, name: str, vectors: Vectors, radius: Any, norm: Any = 2) -> None:
        weights = Ball(vectors, radius, norm)
        super().__init__([weights], lambda w: lambda x: _dot(w, x), vectors.term)
        self.term = b.notation(
            "LinearClass", "#1", self.term, b.label(data=(declare(name, b.SPACES).name, None))
        )


def hull(functions: Class) -> Class:
    """The convex hull: every weighted average of finitely many members."""
    members = as_set(functions)
    if envelope(members).op != "maps" or not same_sort(envelope(members).args[1], b.REALS):
        raise IllFormed(f"a hull is of functions with numbers as values, and {functions} holds no such")
    return Derived(b.hull(members))


def subclass(functions: Any, condition: Any) -> Class:
    """The members of a class or a space that meet a condition. A supremum over them needs there to be one."""
    if isinstance(functions, Points) and not isinstance(functions, Indices):
        raise IllFormed(f"a sample may repeat a point: choose among indices({functions}.size)")
    (name,) = parameter_names(condition, ["f"], "subclass")
    return Derived(binder("subset", name, as_set(functions), lambda f: as_claim(condition(surface(f)))))


class Posteriors(Declared):
    """The distributions at a finite KL divergence from a prior."""

    def __init__(self, prior: Law) -> None:
        self.term = b.posteriors(as_law(prior))


def as_set(source: Any) -> Term:
    return source.term if isinstance(source, Class | Posteriors) else as_space(source)


def width(source: Any) -> int:
    """How many parameters of a lambda this source fills."""
    if isinstance(source, Points):
        return len(components(source.point(b.ONE)))
    return len(components(fresh("x", source.term))) if isinstance(source, Law) else 1


def nested(op: str, sources: Sequence[Any], names: Sequence[str], body: Callable[[list[Any]], Term]) -> Term:
    """The binder `op` over each source in turn. Over a sample, it runs over the sample's points,
    and over `[sample]`, over all that the sample could be."""

    def go(k: int, picked: list[Any]) -> Term:
        if k == len(sources):
            return body(picked)
        source, own = sources[k], names[len(picked) : len(picked) + width(sources[k])]
        if isinstance(source, Class):
            return source.over(op, own[0], lambda member: go(k + 1, [*picked, member]))
        if isinstance(source, Law):
            raise IllFormed(f"{op} runs over a class, a space or a sample, and {source} is a distribution")
        variable, members = chosen(source, own)
        return bind(op, variable, go(k + 1, [*picked, *members]))

    return go(0, [])


def chosen(source: Any, names: Sequence[str]) -> tuple[Term, list[Any]]:
    """A new variable that picks a member of a source, and what a lambda is handed for that member."""
    if isinstance(source, Image):
        variable, member = source.choose()
        return variable, [member]
    if isinstance(source, Points) and not isinstance(source, Indices):
        i = fresh("i", b.indices(source.length))
        return i, list(map(surface, components(source.point(i), names)))
    x = fresh(names[0], as_set(source))
    is_sample = isinstance(source, list) and len(source) == 1 and isinstance(source[0], Points)
    if is_sample and source[0].range_at is not None:
        raise IllFormed(
            f"each variable of {source[0]} has its own range: use almost_surely(...), or leave it free"
        )
    return x, [Points(x, source[0].length) if is_sample else surface(x)]
