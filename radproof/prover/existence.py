"""Show that a mean, a series, an integral or a supremum exists: from what is known to, by domination."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope, existence, rules
from radproof.kernel.defined import definition, is_finite
from radproof.kernel.evident import READINGS, opened, sign
from radproof.kernel.means import Unsupported, atoms_of, averaged
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Monomial, as_term, partition, product_term
from radproof.kernel.scope import (
    algebra,
    discharge,
    for_arithmetic,
    generalize,
    is_trivial,
    restate,
    restates,
)
from radproof.prover import estimates
from radproof.prover.core.instances import Pool, critical
from radproof.prover.core.laws import Law
from radproof.prover.core.patterns import Match, match
from radproof.prover.core.ranges import in_one_stage
from radproof.prover.envelopes import bounded_in_size
from radproof.prover.forms import atoms, conjuncts, fix_all, is_existence, is_scalar, size
from radproof.prover.known import (
    Known,
    as_known,
    holds,
    hypotheses,
    instances_at,
    members_at,
    remember,
    remembered,
)
from radproof.prover.lemmas import elementary, guarded, pointwise
from radproof.prover.ranges import magnitude, span
from radproof.terms import (
    Term,
    bind,
    build as b,
    fresh,
    is_continuum,
    is_diffuse,
    is_law,
    replace,
    sort_of,
    subterms,
    var,
)

MOST_KNOWN, MOST_DOMINATORS = 100, 3


def prove(scope: Scope, claim: Term, laws: Sequence[Law]) -> Fact | None:
    with suppress(Refused, Unsupported):
        is_sure = (
            claim.op == "forall" and is_diffuse(claim.domain) and claim.args[1].op == "exists_absolutely"
        )
        if is_sure and not any(map(_is_conditional_tail, hypotheses(scope))):
            with suppress(Refused):
                return _almost_surely(scope, claim)
        if claim.op == "forall":
            inner, x = scope.fix(claim.name, claim.domain)
            return generalize(inner, elementary(inner, claim.at(x)))
        if claim.op == "implies":
            inner = scope.assume(claim.args[0])[0]
            return discharge(inner, elementary(inner, claim.args[1]))
        if claim.op == "and":
            return restate(scope, claim, [elementary(scope, part) for part in claim.args])
        for attempt in _attempts(scope, claim, laws):
            with suppress(Refused, Unsupported):
                return restate(scope, claim, [attempt()])
    return None


def _is_conditional_tail(known: Known) -> bool:
    return any(t.op in b.TAIL_PROPERTIES and t.args[0].op in ("given", "rest") for t in subterms(known.claim))


def _almost_surely(scope: Scope, claim: Term) -> Fact:
    """A conditional mean exists at almost every point if the plain mean does."""
    whole = Term("mean", (claim.domain, claim.args[1].args[0]), None, claim.hint)
    if not any(in_one_stage(whole)):
        raise Refused("{0} is no conditional mean", whole)
    known = elementary(scope, b.exists_absolutely(whole))
    return restate(scope, claim, [known, existence.sections(scope, whole)])


def _at_a_draw(scope: Scope, claim: Term, x: Term) -> Fact:
    each = bind("forall", x, claim)
    return restate(scope, claim, [_almost_surely(scope, each), rules.specialize(scope, each, x)])


def _attempts(scope: Scope, claim: Term, laws: Sequence[Law]) -> Iterator[Callable[[], Fact]]:
    wanted = normal(claim)
    stated = [*map(as_known, remembered(scope)), *hypotheses(scope)]
    parts = list(
        itertools.islice((own for whole in stated for own in _parts(scope, whole, wanted)), MOST_KNOWN)
    )
    properties = [own.claim for own in parts if own.claim.op != "exists_absolutely"]
    known = [own for own in parts if own.claim not in properties and not _rests_on(own.claim, wanted)]
    yield from (own.prove for own in known if normal(own.claim) == wanted)
    yield from _with_a_witness(scope, claim, stated)
    yield from _in_each_case(scope, claim, stated)
    (t,) = wanted.args
    if t.op in ("sup", "inf"):
        yield partial(_of_extreme, scope, t)
        return
    if t.domain.op in ("given", "rest"):
        drawn = (x for x in t.domain.free if x.kind == "fixed" and x.domain == t.domain.args[0])
        yield from (partial(_at_a_draw, scope, wanted, x) for x in drawn)
    chain = _Chain.of(scope, t)
    p = poly(chain.body.args[0])
    if len(p) > 1:
        summands = b.add(*(b.absolute(as_term({m: c})) for m, c in p.items()))
        yield partial(chain.dominated, summands, ())
    yield from _link_by_link(scope, t, _stated_bounds)
    yield from _by_conditioning(scope, t)
    yield from _by_a_conditional_bound(scope, t)
    yield from (partial(chain.dominated, larger, None) for larger in _by_jensen(chain.body.args[0]))
    yield from _by_support(chain, t)
    yield from _by_a_finite_index(scope, t)
    yield from _by_coordinates(chain, stated)
    if len(p) == 1:
        yield from _without_bounded_factors(chain, next(iter(p)))
        yield from _by_tonelli(chain, t, next(iter(p)))
    is_compound = any(u.op in ("mean", "sum", "sup", "max") for u in chain.moving(chain.body.args[0]))
    yield from [partial(_by_envelope, chain)] * is_compound
    derived = list(_by_laws(scope, wanted, properties, laws))
    yield from (own.prove for own in derived if normal(own.claim) == wanted)
    known += derived
    dominators = [body for own in known if (body := chain.opened(normal(own.claim))) is not None]
    close = [g for g in dominators if not chain.reads(g).isdisjoint(chain.reads(chain.body))]
    yield from (partial(chain.dominated, larger, None) for larger in _stated_bounds(chain))
    if len(p) == 1 and len(monomial := next(iter(p))) > 1:
        squares = b.add(*(b.power(product_term(part), 2) for part in (monomial[:1], monomial[1:])))
        yield partial(chain.dominated, squares, ())
    yield from _by_dominators(chain, close)
    yield from [partial(_by_envelope, chain)] * (not is_compound)
    if any(not is_existence(own.claim) and not is_scalar(own.claim) for own in hypotheses(scope)):
        yield from itertools.islice(_by_dominators(chain, [g for g in dominators if g not in close]), 2)
    yield from _link_by_link(
        scope, t, lambda outer: filter(None, (outer.opened(normal(own.claim)) for own in known))
    )


# ---- What is known to exist ----


def _with_a_witness(scope: Scope, claim: Term, stated: Sequence[Known]) -> Iterator[Callable[[], Fact]]:
    """What the lines of an `obtain` show to exist, for a member that there is."""

    def prove(some: Known) -> Fact:
        inner, x = scope.fix(some.claim.name, some.claim.domain)
        chosen = inner.assume(b.implies(some.claim, some.claim.at(x)))[0]
        about = (own for own in hypotheses(chosen) if own.claim.op == "forall")
        for own in (own for whole in about for own in _parts(chosen, whole, normal(claim))):
            if normal(own.claim) == normal(claim):
                return rules.forget_witness(chosen, own.prove())
        raise Refused("{0} is not shown", claim)

    yield from (partial(prove, own) for own in stated if own.claim.op == "exists")


def _in_each_case(scope: Scope, claim: Term, stated: Sequence[Known]) -> Iterator[Callable[[], Fact]]:
    """What the lines of `cases` show to exist."""
    own = [k for k in stated if k.claim.op == "implies" and normal(k.claim.args[1]) == normal(claim)]

    def prove() -> Fact:
        some = elementary(scope, b.disjunction(*(known.claim.args[0] for known in own)))
        return algebra(scope, claim, [some, *(known.prove() for known in own)])

    yield from [prove] * (len(own) > 1)


def _rests_on(claim: Term, wanted: Term) -> bool:
    """Whether a claim of existence is not even defined unless the wanted one holds."""
    inner = (u for u in atoms(b.chain_of(claim.args[0])[1]) if u.op in ("mean", "sum"))
    return any(normal(b.existing(u)) == wanted for u in inner)


def _by_laws(scope: Scope, wanted: Term, properties: Sequence[Term], laws: Sequence[Law]) -> Iterator[Known]:
    """What the laws show to exist, of the wanted term or from these hypotheses on tails."""
    pool = Pool()
    for claim in properties:
        pool.add(claim, 0)
    chain, body = b.chain_of(wanted.args[0])
    pool.add(averaged(chain, body.args[0]) if body.op == "abs" else wanted.args[0], 0)
    for x in (x for x in chain if sort_of(x) == "vector" and x.domain.free.isdisjoint(chain)):
        pool.add(averaged([x], b.dot(x, x)), 0)  # A law may give its second moment.
    for law in (
        law for law in laws if law.heads and law.premise.existing and not law.premise.needs_existence
    ):
        for values, _ in law.found_in(scope, pool, 0):
            if lemma := law.at(scope, values, existence=True):
                whole = Known(lemma.guarded, partial(guarded, scope, lemma))
                yield from (
                    own for own in _parts(scope, whole, wanted) if own.claim.op == "exists_absolutely"
                )


def _parts(scope: Scope, known: Known, wanted: Term) -> Iterator[Known]:
    claim = known.claim
    if not any(t.op == "exists_absolutely" or t.op in b.TAIL_PROPERTIES for t in subterms(claim)):
        return
    if claim.op == "and":
        parts = [Known(part, partial(_follows, scope, part, known)) for part in claim.args]
    elif claim.op == "implies":
        parts = [Known(claim.args[1], partial(_detached, scope, known))]
    elif claim.op == "forall":
        parts = [
            Known(
                claim.at(x),
                partial(_follows, scope, claim.at(x), known, partial(rules.specialize, scope, claim, x)),
            )
            for x in _values(scope, claim, wanted)
        ]
    elif claim.op == "exists_absolutely":
        yield from [known] * (not is_trivial(claim))
        sections = () if is_trivial(claim) else _sections(scope, known, wanted)
        yield from (
            own for part in sections for own in _parts(scope, part, wanted) if normal(own.claim) == wanted
        )
        parts = []
        for plain, step in () if is_trivial(claim) else _in_one_stage(scope, normal(claim).args[0]):
            parts.append(Known(plain, partial(_follows, scope, plain, known, step)))
    elif claim.op in b.TAIL_PROPERTIES:
        yield known
        meaning = definition(claim)
        parts = [
            Known(meaning, partial(_follows, scope, meaning, known, partial(rules.defining, scope, claim)))
        ]
    else:
        return
    yield from (own for part in parts for own in _parts(scope, part, wanted))


def _follows(scope: Scope, claim: Term, known: Known, *steps: Callable[[], Fact]) -> Fact:
    facts = [known.prove(), *(step() for step in steps)]
    return (restate if restates(claim, facts) else algebra)(scope, claim, facts)


def _detached(scope: Scope, known: Known) -> Fact:
    premise, conclusion = known.claim.args
    whole = known.prove()
    met = [elementary(scope, t) for t in (premise.args if premise.op == "and" else [premise])]
    return restate(scope, conclusion, [*met, whole])


def _values(scope: Scope, claim: Term, wanted: Term) -> list[Term]:
    x = var(claim.name, claim.domain, "meta", "instance 0")
    is_vector = sort_of(x) == "vector" and not is_diffuse(claim.domain)
    if not is_continuum(claim.domain) and not is_vector:
        return members_at(scope, claim, wanted)
    patterns = (normal(t) for t in subterms(claim.at(x)) if t.op == "exists_absolutely" and not t.loose)
    found = [m.values[x] for t in patterns for m in match(Match.of([x]), t, wanted) if not m.open]
    usual = () if is_vector else (b.ONE, b.MINUS_ONE)
    return list(dict.fromkeys([*found, *members_at(scope, claim, wanted), *usual]))


def _objects(t: Term) -> set[Term]:
    """The functions and laws that a term reads."""
    return {x for x in t.free if x.kind == "named" and x.domain.op in ("maps", "laws")}


def _orders(t: Term) -> Iterator[Term]:
    """A chain with each variable first that can be."""
    chain, body = b.chain_of(t)
    for x in chain if t.op in ("mean", "sum") else ():
        if x.domain.free.isdisjoint(chain):
            yield averaged([x, *(y for y in chain if y != x)], body)


def _sections(scope: Scope, known: Known, wanted: Term) -> Iterator[Known]:
    for t in _orders(normal(known.claim).args[0]):
        if t.args[1].op != "abs" and not is_continuum(t.domain):

            def prove(t: Term = t) -> Fact:
                step = existence.sections(scope, t)
                return restate(scope, step.claim.args[1], [known.prove(), step])

            each = Term("forall", (t.domain, b.exists_absolutely(t.args[1])), None, t.hint)
            if _objects(t) >= _objects(wanted) and members_at(scope, each, wanted):
                yield Known(each, prove)


# ---- Domination ----


class _Chain(NamedTuple):
    """A chain of means and sums, with its variables fixed."""

    scopes: list[Scope]
    variables: list[Term]
    body: Term

    @classmethod
    def of(cls, scope: Scope, t: Term, most: int = 99) -> _Chain:
        return cls(*fix_all(scope, t, lambda u: u.op in ("mean", "sum"), most))

    @property
    def inner(self) -> Scope:
        return self.scopes[-1]

    def moving(self, t: Term) -> set[Term]:
        return {u for u in atoms(t) if not u.free.isdisjoint(self.variables)}

    def reads(self, t: Term) -> set[Term]:
        """Its moving atoms, and the vectors in them."""
        vectors = (v for u in self.moving(t) if u.op in ("norm", "dot") for v in subterms(u))
        return self.moving(t) | {
            v for v in vectors if v.op in READINGS and not v.free.isdisjoint(self.variables)
        }

    def opened(self, claim: Term) -> Term | None:
        """The body of a chain that is known to exist, at these variables."""
        t, left = claim.args[0], list(self.variables)
        while t.op in ("mean", "sum"):
            x = next((x for x in left if normal(x.domain) == t.domain), None)
            if x is None:
                return None
            left.remove(x)
            t = t.at(x)
        return t if t.op == "abs" else None

    def dominated(self, larger: Term, facts: Sequence[Fact] | None) -> Fact:
        """With no `facts`, the core is to show the inequality."""
        self.scopes[0].admit(averaged(self.variables, larger))
        claim = b.le(self.body, larger)
        known = [elementary(self.inner, claim)] if facts is None else facts
        return existence.dominated(self.inner, algebra(self.inner, claim, known), len(self.variables))


def _without_bounded_factors(chain: _Chain, monomial: Monomial) -> Iterator[Callable[[], Fact]]:
    sizes = {t: magnitude(chain.inner, b.power(t, k), frozenset(chain.variables)) for t, k in monomial}
    bounded, rest = partition(monomial, lambda t: sizes[t] is not None)

    def prove() -> Fact:
        each = [b.le(b.absolute(b.power(t, k)), sizes[t] or b.ZERO) for t, k in bounded]
        larger = b.mul(*(claim.args[1] for claim in each), b.absolute(product_term(rest)))
        return chain.dominated(larger, [elementary(chain.inner, claim) for claim in each])

    yield from [prove] * bool(bounded)


def _by_tonelli(chain: _Chain, t: Term, monomial: Monomial) -> Iterator[Callable[[], Fact]]:
    """Independent factors exist together if they do apart."""
    sizes = (b.power(u if sign(u) or k % 2 == 0 else b.absolute(u), k) for u, k in monomial)
    whole, scope = averaged(chain.variables, b.mul(*sizes)), chain.scopes[0]
    parts = list(map(b.existing, atoms_of(whole)))

    def prove() -> Fact:
        facts = [*(elementary(scope, part) for part in parts), existence.tonelli(scope, whole)]
        return restate(scope, b.existing(whole), facts)

    yield from [prove] * (b.exists_absolutely(t) not in map(normal, parts))


def _by_a_finite_index(scope: Scope, t: Term) -> Iterator[Callable[[], Fact]]:
    for form in _orders(t):
        is_listed = form.op == "sum" or form.domain.op == "uniform"
        if is_listed and is_finite(scope, form.domain) and form.args[1].op != "abs":
            chain = _Chain.of(scope, form, 1)
            yield partial(chain.dominated, chain.body, ())
            return


def _by_coordinates(chain: _Chain, stated: Sequence[Known]) -> Iterator[Callable[[], Fact]]:
    """A random vector's length, or its square, has a mean if that of each coordinate does."""
    length = chain.body.args[0]
    x = length.args[0] if length.op in ("norm", "dot") and len(set(length.args)) == 1 else length
    if x is length or x.op not in READINGS or b.is_matrix(x):
        return
    universals = (own.claim for own in stated if own.claim.op == "forall")
    if any(u.op == "dot" for claim in universals for u in subterms(claim)):
        space = b.vector_space(x)
        axes = b.uniform(b.indices(b.size_of(space)))
        j = fresh("j", axes)
        sizes = bind("mean", j, b.power(b.absolute(b.dot(x, b.basis(space, j))), len(length.args)))
        yield partial(chain.dominated, b.mul(b.size_of(space), sizes), None)


def _in_one_stage(scope: Scope, t: Term) -> Iterator[tuple[Term, Callable[[], Fact]]]:
    """For a chain that draws a part again: the claim that the plain one exists, which is the same claim."""
    for plain, known in in_one_stage(t):
        yield b.exists_absolutely(plain), partial(existence.conditioned, scope, plain, known)


def _by_conditioning(scope: Scope, t: Term) -> Iterator[Callable[[], Fact]]:
    for plain, step in _in_one_stage(scope, t):
        yield partial(
            _follows, scope, b.exists_absolutely(t), Known(plain, partial(elementary, scope, plain)), step
        )


def _by_a_conditional_bound(scope: Scope, t: Term) -> Iterator[Callable[[], Fact]]:
    def prove(known: Term, attempt: Callable[[], Fact]) -> Fact:
        return algebra(scope, b.exists_absolutely(t), [attempt(), existence.conditioned(scope, t, known)])

    for known in estimates.conditions(scope, t):
        staged = normal(b.exists_absolutely(existence.in_two_stages(t, known)))
        attempts = _link_by_link(scope, staged.args[0], _stated_bounds) if staged.args else ()
        yield from (partial(prove, known, attempt) for attempt in attempts)


def _by_jensen(t: Term) -> Iterator[Term]:
    """A mean that is at least the size of this inner mean, of a multiple of it or of its square."""
    if t.op == "mean":
        yield b.existing(t).args[0]
    elif t.op == "mul":
        for u in (u for u in t.args if u.op == "mean" and u.domain.op in ("given", "rest")):
            x, body = opened(u, t)
            yield bind("mean", x, b.absolute(replace(t, {u: body})))
    elif t.op == "pow" and t.args[0].op == "mean" and t.args[1] == b.num(2):
        x, body = t.args[0].open()
        yield bind("mean", x, b.power(body, 2))


def _by_support(chain: _Chain, t: Term) -> Iterator[Callable[[], Fact]]:
    """An integral to infinity of what vanishes from some point on."""
    x, scope = chain.variables[0], chain.scopes[0]
    if t.op != "sum" or not is_continuum(t.domain) or t.domain.args[1] != b.INFINITY or chain.variables[1:]:
        return
    tests = (u.args[0] for u in subterms(chain.body) if b.is_indicator(u) and u.args[0].op in ("le", "lt"))
    for end in (end for test in tests for end in critical(x, test)):
        lo = t.domain.args[0]
        near = t.with_args(
            (
                b.interval(lo, end if holds(scope, b.le(lo, end)) else b.maximum(lo, end), True, True),
                t.args[1].args[0],
            )
        )

        def prove(near: Term = near) -> Fact:
            whole = existence.restricted(scope, near, t.domain)
            first, second = whole.claim.args[0].args
            remember(algebra(scope, second, [elementary(scope, first), whole]))
            return chain.dominated(second.args[0].at(x), None)

        yield prove


def _stated_bounds(chain: _Chain) -> Iterator[Term]:
    """What a hypothesis says is at least this body, at these variables."""
    claims = [known.claim for known in hypotheses(chain.inner) if not is_existence(known.claim)]
    for claim in itertools.islice(claims, MOST_KNOWN):
        if claim.op == "forall":
            claims += [c for body in instances_at(chain.inner, claim, chain.body) for c in conjuncts(body)]
        elif claim.op in ("le", "lt") and normal(b.absolute(claim.args[0])) == normal(chain.body):
            yield b.absolute(claim.args[1])


def _by_dominators(chain: _Chain, bodies: Sequence[Term]) -> Iterator[Callable[[], Fact]]:
    """A large multiple of 1 and of the known terms. Their constants may shift them, so those enter it."""
    least = _degree(chain.body, chain.variables)
    bodies = sorted((g for g in dict.fromkeys(bodies) if _degree(g, chain.variables) >= least), key=size)[
        :MOST_DOMINATORS
    ]
    one = int(all(is_law(x.domain) for x in chain.variables))
    for chosen in dict.fromkeys((tuple(bodies[:1]), tuple(bodies))) if bodies else ():
        still = dict.fromkeys(u for g in chosen for u in atoms(g) if u.free.isdisjoint(chain.variables))
        large = b.mul(64, b.power(b.add(1, *(b.power(u, 2) for u in still)), 2))
        options = [b.mul(factor, b.add(one, *chosen)) for factor in (1, normal(large))]
        if scalar.plausible((), for_arithmetic(b.le(chain.body, options[1]))):
            yield partial(chain.dominated, options[1], ())
        yield from (partial(chain.dominated, larger, None) for larger in options)


def _degree(t: Term, moving: Sequence[Term]) -> float:
    """Roughly, how fast a term grows with what it reads."""
    if t.free.isdisjoint(moving) or b.is_indicator(t):
        return 0
    if t.op == "exp" or (t.op == "pow" and t.args[1].op != "num"):
        return math.inf
    if t.op == "pow":
        return abs(float(t.args[1].data)) * _degree(t.args[0], moving)
    if t.op in ("mul", "dot"):
        return sum(_degree(arg, moving) for arg in t.args)
    return max(_degree(arg, moving) for arg in t.args) if t.op in ("add", "abs", "max") else 1


def _by_envelope(chain: _Chain) -> Fact:
    fact = bounded_in_size(chain.inner, normal(chain.body.args[0]), frozenset(chain.variables), frozenset())
    if normal(fact.claim.args[1]) == normal(chain.body):
        raise Refused("{0} has no plainer bound", chain.body)
    return chain.dominated(fact.claim.args[1], [fact])


def _link_by_link(
    scope: Scope, t: Term, bounds: Callable[[_Chain], Iterable[Term]]
) -> Iterator[Callable[[], Fact]]:
    """The rest of the chain, as a function of one variable, may be below a term known to have a mean."""
    for form in _orders(t):
        if form.args[1].op != "abs":
            chain = _Chain.of(scope, form, 1)
            yield from (
                partial(chain.dominated, larger, None) for larger in itertools.islice(bounds(chain), 2)
            )


def _of_extreme(scope: Scope, t: Term) -> Fact:
    inner, x = scope.fix(t.name, t.domain)
    body = t.at(x)
    if sign(body if t.op == "inf" else normal(b.neg(body))):
        claim = b.le(0, body) if t.op == "inf" else b.le(body, 0)
        return existence.bounded_above(inner, restate(inner, claim, []))
    with suppress(Refused):
        fact = bounded_in_size(inner, body, frozenset(), frozenset([x]))
        most = fact.claim.args[1]
        claim = b.le(body, most) if t.op == "sup" else b.le(b.neg(most), body)
        return existence.bounded_above(inner, algebra(inner, claim, [fact]))
    end = span(inner, body, frozenset([x]))[t.op == "sup"]
    if end is None:
        raise Refused("{0} may be unbounded", t)
    return existence.bounded_above(
        inner, pointwise(inner, b.le(body, end) if t.op == "sup" else b.le(end, body))
    )
