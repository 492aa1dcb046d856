"""Upper bounds on a term, from bounds on its parts and from the links that fit it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.evident import ARITHMETIC, READINGS
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal, poly
from radproof.kernel.scope import algebra, combine, restate, restates
from radproof.prover.core.chains.views import (
    by_definition,
    classes_in,
    is_constant,
    is_over_signs,
    is_size,
    parts,
)
from radproof.prover.core.equations import shifted
from radproof.prover.core.linear import absolute_of
from radproof.prover.forms import atoms, rotations
from radproof.prover.known import arithmetic, declarations, sign_of, sure
from radproof.prover.lemmas import elementary
from radproof.prover.ranges import objects, span
from radproof.terms import (
    Term,
    bind,
    build as b,
    carrier,
    is_whole,
    sign,
    sort_of,
    space_of,
    subterms,
    summands,
)

MOST, MOST_TRIED, DEEPEST = 4, 10, 64
# Nonzero while a step of arithmetic is being proved. Its side conditions need no chain of their own.
arithmetic_steps: list[Term] = []


class Bound(NamedTuple):
    value: Term
    prove: Callable[[], Fact]


class Aim(NamedTuple):
    """A bound may have the `kept` quantities, and the constants that mention no `hidden` variable."""

    kept: tuple[Term, ...]
    detours: int = 0
    is_greedy: bool = False  # The first bound on each quantity will do.
    hidden: frozenset[Term] = frozenset()

    def has(self, t: Term) -> bool:
        return t in self.kept or (is_constant(t) and self.hidden.isdisjoint(t.free))

    def allows(self, t: Term) -> bool:
        return self.has(t) or (t.op in ARITHMETIC and all(map(self.allows, t.args)))

    def keeping(self, *terms: Term) -> Aim:
        return self._replace(kept=tuple(dict.fromkeys((*self.kept, *(u for t in terms for u in parts(t))))))


def follows(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Fact:
    """A claim that the facts give by arithmetic."""
    if restates(claim, facts):
        return restate(scope, claim, facts)
    arithmetic_steps.append(claim)
    try:
        mentioned = dict.fromkeys(t for c in (claim, *(fact.claim for fact in facts)) for t in atoms(c))
        with suppress(Refused):
            signs = [known.prove() for known in declarations(scope, mentioned)]
            return arithmetic(scope, claim, [*facts, *signs], scalar.Effort.NORMAL)
        return sure(scope, claim, *facts)
    finally:
        arithmetic_steps.pop()


def itself(scope: Scope, t: Term) -> Bound:
    return Bound(t, lambda: restate(scope, b.le(t, t), ()))


def then(scope: Scope, t: Term, first: Callable[[], Fact], bound: Bound) -> Bound:
    """From a fact that t is at most some term, and a bound on that term."""
    return Bound(bound.value, cache(lambda: _added(scope, b.le(t, bound.value), [first(), bound.prove()])))


def _added(scope: Scope, claim: Term, facts: Sequence[Fact]) -> Fact:
    return combine(scope, claim, [(b.ONE, fact) for fact in facts])


class Bounds:
    """`linked` gives the bounds on a quantity that start with a link."""

    def __init__(self, linked: Callable[[Scope, Term, Aim], Iterable[Bound]]) -> None:
        self.linked = linked
        self._found: dict[tuple[Scope, Term, Aim], list[Bound]] = {}
        self._open: list[tuple[Scope, Term]] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    def is_open(self, scope: Scope, t: Term) -> bool:
        """Whether a bound on this term is being looked for, so that a link to it would close a circle."""
        return (scope, t) in self._open

    def above(self, scope: Scope, t: Term, aim: Aim) -> list[Bound]:
        if aim.has(t):
            return [itself(scope, t)]
        if (scope, t, aim) not in self._found:
            if (scope, t) in self._open or len(self._open) > DEEPEST:
                return []
            self._open.append((scope, t))
            found: list[Bound] = []
            try:
                with suppress(Refused, Unsupported):
                    found += itertools.islice(
                        self._options(scope, t, aim), 1 if aim.is_greedy else MOST_TRIED
                    )
            finally:
                self._open.pop()
            self._found[scope, t, aim] = _sharpest(found)
        return self._found[scope, t, aim]

    def _options(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        is_absolute = absolute_of(t) is not None
        if (is_absolute or t.op not in ARITHMETIC) and normal(t) != t:
            yield from self.linked(scope, t, aim) if _is_lost(t) else ()
            yield from self.above(scope, normal(t), aim)
        elif is_absolute or t.op not in ARITHMETIC:
            yield from self._of_quantity(scope, t, aim)
        elif t.op == "add":
            yield from self._of_sum(scope, t, aim)
        elif t.op == "mul":
            yield from self._of_product(scope, t, aim)
        elif aim.allows(t):
            yield itself(scope, t)
        elif t.op in ("log", "exp", "max", "min", "floor"):
            yield from self._increasing(scope, t, t.args, t.with_args, aim)
            if t.op == "max" and all(map(is_size, t.args)):
                yield from self._increasing(scope, t, t.args, lambda sizes: b.add(*sizes), aim)
        elif t.op == "pow" and aim.has(t.args[1]) and sign(t.args[1]):
            base, exponent = t.args
            is_even = exponent.op == "num" and exponent.data % 2 == 0
            inner = b.absolute(base) if is_even and not is_size(base) else base
            yield from self._increasing(scope, t, [inner], lambda x: b.power(x[0], exponent), aim)

    def _each(self, scope: Scope, terms: Sequence[Term], aim: Aim) -> Iterator[tuple[Bound, ...]]:
        options = []
        for t in terms:
            if not (own := self.above(scope, t, aim)):
                return iter(())
            options.append(own)
        return itertools.product(*options)

    def _increasing(
        self, scope: Scope, t: Term, inner: Sequence[Term], outer: Callable[[Sequence[Term]], Term], aim: Aim
    ) -> Iterator[Bound]:
        def prove(value: Term, chosen: Sequence[Bound]) -> Fact:
            facts = [
                restate(scope, b.le(x, own.value), [own.prove()])
                for x, own in zip(inner, chosen, strict=True)
            ]
            return follows(scope, b.le(t, value), facts)

        for chosen in self._each(scope, inner, aim):
            value = outer([bound.value for bound in chosen])
            yield Bound(value, cache(partial(prove, value, chosen)))

    def _of_sum(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        def prove(value: Term, chosen: Sequence[Bound], *more: Callable[[], Fact]) -> Fact:
            return _added(scope, b.le(t, value), [step() for step in (*more, *(own.prove for own in chosen))])

        terms = summands(t)
        signed = [u for u in terms if not is_size(u) and not aim.allows(normal(u))]
        together = b.add(*(u for u in terms if not aim.allows(normal(u))))
        rest = [u for u in terms if aim.allows(normal(u))]
        if signed and together.op == "add" and not classes_in(together):
            step = partial(algebra, scope, b.le(together, b.absolute(together)), ())
            for chosen in self._each(scope, [b.absolute(together), *rest], aim):
                value = b.add(*(bound.value for bound in chosen))
                yield Bound(value, cache(partial(prove, value, chosen, step)))
        for chosen in self._each(scope, terms, aim):
            value = b.add(*(bound.value for bound in chosen))
            yield Bound(value, cache(partial(prove, value, chosen)))

    def _of_product(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        if aim.allows(t) or (not is_size(t) and aim.allows(normal(t))):
            yield itself(scope, t)
            if all(absolute_of(u) is None for u in t.args):
                return
        factor = b.mul(*(u for u in t.args if aim.has(u) and (is_constant(u) or is_size(u))))
        others = [u for u in t.args if not (aim.has(u) and (is_constant(u) or is_size(u)))]
        way = sign_of(scope, poly(factor))
        if way == -1 and all(map(is_size, others)):
            yield Bound(b.ZERO, partial(follows, scope, b.le(t, 0), ()))
            return
        sizes = (
            others if way == 1 and len(others) == 1 else [u if is_size(u) else b.absolute(u) for u in others]
        )
        weight = factor if way == 1 else b.neg(factor) if way == -1 else b.absolute(factor)

        def prove(chosen: Sequence[Bound]) -> Fact:
            """One factor at a time."""
            values = [bound.value for bound in chosen]
            steps = [(b.ONE, follows(scope, b.le(t, b.mul(weight, *sizes)), ()))]
            steps += [
                (b.mul(weight, *values[:k], *sizes[k + 1 :]), own.prove()) for k, own in enumerate(chosen)
            ]
            return combine(scope, b.le(t, b.mul(weight, *values)), steps)

        for chosen in self._each(scope, sizes, aim):
            yield Bound(b.mul(weight, *(bound.value for bound in chosen)), cache(partial(prove, chosen)))
        if way == -1 and [u.op for u in others] == ["app"] and aim.hidden.isdisjoint(t.free):
            yield itself(scope, t)  # A hypothesis may bound it from below.

    def _after(
        self, scope: Scope, t: Term, large: Term, rule: Callable[[], Fact], aim: Aim
    ) -> Iterator[Bound]:
        """Those on a larger term, which a rule of the kernel gives."""
        for bound in self.above(scope, large, aim):
            yield then(scope, t, lambda: algebra(scope, b.le(t, large), [rule()]), bound)

    def _of_quantity(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        if (same := by_definition(t)) is not None:
            defining = partial(rules.defining, scope, t if t.op == "covering" else same)
            yield from self._after(scope, t, same, defining, aim)
        ball = space_of(v) if t.op == "norm" and (v := t.args[0]).op in READINGS else t
        if ball.op == "ball" and normal(b.norm(v, b.order_of(ball))) == t:
            yield from self._after(scope, t, ball.args[1], partial(rules.declared, scope, v), aim)
        yield from self.linked(scope, t, aim)
        for same, equal in shifted(scope, t) if t.op == "norm" and aim.detours else ():
            yield from self._after(scope, t, same, equal, aim._replace(detours=aim.detours - 1))
        if is_over_signs(t) and (outer := next((u for u in rotations(t) if not is_over_signs(u)), None)):
            for bound in self._under(scope, outer, aim):
                yield then(scope, t, partial(restate, scope, b.le(t, outer), ()), bound)
        if t.op == "mean" and b.SIGN in subterms(t.domain) and aim.detours < 2:
            return  # An average over signs loses too much if its terms are bounded one by one.
        if t.op in ("mean", "sum", "sup"):
            yield from self._under(scope, t, aim)
        if t.op == "mean" and aim.detours and t.args[1].op == "sup":
            yield from self._by_a_mean_length(scope, t, aim)
        if aim.allows(t):
            yield itself(scope, t)
        inner = absolute_of(t) or t
        if all(u.op in READINGS for u in atoms(inner)) and (end := span(scope, t, objects(scope))[1]):
            yield from [Bound(end, partial(elementary, scope, b.le(t, end)))] * aim.allows(end)
        elif not is_size(t) and inner is t:
            step = partial(algebra, scope, b.le(t, b.absolute(t)), ())
            yield from (then(scope, t, step, bound) for bound in self.above(scope, b.absolute(t), aim))

    def _by_a_mean_length(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        """A mean over a random vector is bounded by that of one of its norms, on which laws then bear."""
        x, body = t.open()
        drawn = (u for u in subterms(body) if u.op in READINGS and not u.loose and x in u.free)
        vectors = [u for u in drawn if sort_of(u) == "vector" and not b.is_matrix(u)][:1]
        for length in (bind("mean", x, b.norm(u, order)) for u in vectors for order in ("oo", 2)):
            for first in self._under(scope, t, aim._replace(detours=0).keeping(length)):
                yield from (then(scope, t, first.prove, own) for own in self.above(scope, first.value, aim))

    def _under(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        """A bound on each term gives one on their mean, their sum or their supremum."""
        inner, x = scope.fix(t.name, t.domain)
        body = t.at(x)
        if t.op == "sup":
            aim = aim._replace(hidden=aim.hidden | {x})
        else:
            alike = (u for own in aim.kept if own.op in ("mean", "sum") for u in rotations(own) or [own])
            aim = aim.keeping(*(u.at(x) for u in alike if carrier(u.domain) == carrier(t.domain)))

        def prove(bound: Bound, value: Term) -> Fact:
            each = restate(inner, b.le(body, bound.value), [bound.prove()])
            if t.op == "sup":
                return restate(scope, b.le(t, value), [rules.least_bound(inner, each, b.ONE, body, value)])
            return restate(scope, b.le(t, value), [rules.integrate(inner, each)])

        for bound in self.above(inner, body, aim):
            value = bound.value if t.op != "sum" and x not in bound.value.free else bind(t.op, x, bound.value)
            yield Bound(value, cache(partial(prove, bound, value)))


def _is_lost(t: Term) -> bool:
    """Whether the normal form hides its shape: it has no infimum, and no square of a sum."""
    squares = (u.op == "pow" and u.args[0].op == "add" and u.args[1] == b.num(2) for u in subterms(t))
    return t.op == "inf" or (t.op == "abs" and any(squares))


def _estimate(t: Term, whole: float, real: float) -> float:
    if t.op == "num":
        return float(t.data)
    if t.op not in _FLOATS:
        return whole if t.op == "dimension" or (t.op == "var" and is_whole(t)) else real
    return float(_FLOATS[t.op](*(_estimate(arg, whole, real) for arg in t.args)))


_FLOATS: dict[str, Callable[..., float]] = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "pow": math.pow,
    "exp": math.exp,
    "log": math.log,
    "max": max,
    "min": min,
    "abs": abs,
}


def _sharpest(found: Sequence[Bound]) -> list[Bound]:
    """Without those that seem no better than another in the same quantities."""
    rated: dict[Term, tuple[Bound, frozenset[Term], Sequence[float] | None]] = {}
    for bound in found:
        plain, sizes = normal(bound.value), None
        with suppress(ArithmeticError, ValueError):
            sizes = [_estimate(plain, *point) for point in ((2, 1.5), (9, 0.7), (5, 3))]
        rated.setdefault(
            plain, (bound, frozenset(u for u in parts(plain) if not is_whole(u) or not is_constant(u)), sizes)
        )

    def is_beaten(kind: frozenset[Term], sizes: Sequence[float] | None) -> bool:
        rivals = (own for _, other, own in rated.values() if other == kind and own and sizes)
        pairs = (zip(own, sizes or (), strict=True) for own in rivals)
        return any(all(x < y - 1e-9 * abs(y) for x, y in own) for own in pairs)

    return [bound for bound, kind, sizes in rated.values() if not is_beaten(kind, sizes)][:MOST]
