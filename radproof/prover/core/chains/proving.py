"""Fit a link to a quantity, find its constants, and prove an inequality by a chain."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import definition, inside
from radproof.kernel.evident import ARITHMETIC, is_parametric
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Poly, as_term, grouped, merged, plus
from radproof.kernel.scope import algebra, combine, discharge, for_arithmetic, generalize, is_trivial
from radproof.language.proofs import CHAINED
from radproof.prover.core.chains import links
from radproof.prover.core.chains.bounds import Aim, Bound, Bounds, follows, then
from radproof.prover.core.chains.links import Link, Values
from radproof.prover.core.chains.views import (
    by_definition,
    classes_in,
    forms,
    is_constant,
    is_over_signs,
    kinds_in,
    parts,
    sides,
)
from radproof.prover.core.laws import Law
from radproof.prover.core.patterns import Match, match
from radproof.prover.differences import lipschitz_bound
from radproof.prover.forms import conjuncts, in_turn, is_existence, is_relation, is_scalar, size, taken_apart
from radproof.prover.known import holds, hypotheses, per_scope, plainly_known
from radproof.prover.lemmas import elementary, membership
from radproof.prover.outcome import Step
from radproof.prover.premise import hypothesis
from radproof.terms import (
    Term,
    binder,
    build as b,
    sign,
    sort_of,
    substitute,
    subterms,
    summands,
    unfold,
)

MOST_MATCHES, MOST_WORK, QUICK_WORK = 8, 300, 60
# The detours of each pass, and whether it is greedy.
Passes = tuple[tuple[int, bool], ...]
GREEDY: Passes = ((0, True), (1, True))
DIRECT = 0, False  # one link, with the constants that the target shows
PASSES: Passes = (*GREEDY, DIRECT, (1, False), (2, True), (2, False), (3, True))


class Chains:
    """`looks_false` prunes a link whose hypothesis fails. `remarks` is what a reader is told."""

    def __init__(self, laws: Sequence[Law], looks_false: Callable[[Scope, Term], bool]) -> None:
        self.links = [link for law in laws if law.level >= CHAINED for link in links.of_law(law)]
        self.links.sort(key=_rank)
        self.looks_false, self.bounds = looks_false, Bounds(self._linked)
        self.remarks: list[Step] = []
        self.used: list[Fact] = []  # the instances of links that have been proved
        self.work, self._target = 0, b.ZERO
        self._busy: list[Link] = []  # the detours whose hypotheses are being worked on

    def above(self, scope: Scope, t: Term, target: Term, passes: Passes = PASSES) -> Iterator[Bound]:
        """Bounds in the target's quantities, with ever more detours."""
        seen = set()
        for count, is_greedy in passes:
            self.work = (MOST_WORK - QUICK_WORK) * (passes == GREEDY)
            aim = Aim((), count, is_greedy).keeping(target)
            self._target = target
            is_direct = (count, is_greedy) == DIRECT
            found = self._at_once(scope, t, target, aim) if is_direct else self.bounds.above(scope, t, aim)
            for bound in found:
                if normal(bound.value) not in seen and normal(bound.value) != normal(t):
                    seen.add(normal(bound.value))
                    yield bound

    def inequality(self, scope: Scope, claim: Term, passes: Passes = PASSES) -> Fact | None:
        """Start from its smaller side as that is written, or else from its positive terms."""
        for small, large in sides(claim):
            for bound in self.above(scope, small, large, passes):
                told, rest = len(self.remarks), Term(claim.op, (bound.value, large))
                with suppress(Refused):
                    if self._may_hold(scope, rest):
                        signs = [] if is_trivial(rest) else [elementary(scope, t) for t in _signs(rest)]
                        last = follows(scope, rest, signs)
                        return combine(scope, claim, [(b.ONE, last), (b.ONE, bound.prove())])
                del self.remarks[told:]
        return None

    def _may_hold(self, scope: Scope, claim: Term) -> bool:
        if is_trivial(claim):
            return True
        if not set(parts(claim.args[0])) <= {*parts(claim.args[1]), *filter(is_scalar, parts(claim.args[0]))}:
            return not self.looks_false(scope, claim)
        known = [own.claim for own in plainly_known(scope, claim)]
        known += _signs(claim)
        return scalar.plausible(list(map(for_arithmetic, known)), for_arithmetic(claim))

    def prove(self, scope: Scope, claim: Term) -> Fact:
        """A link's hypothesis."""
        claim = unfold(claim)
        if is_existence(claim) or any(normal(known.claim) == normal(claim) for known in hypotheses(scope)):
            return hypothesis(scope, claim)
        if claim.op == "forall":
            inner, x = scope.fix(claim.name, claim.domain)
            return generalize(inner, self.prove(inner, claim.at(x)))
        if claim.op == "implies":
            inner = scope.assume(claim.args[0])[0]
            return discharge(inner, self.prove(inner, claim.args[1]))
        if claim.op == "and":
            return in_turn(scope, claim, self.prove)
        if claim.op == "lipschitz":
            return algebra(scope, claim, [self.prove(scope, definition(claim)), rules.defining(scope, claim)])
        is_chained = claim.op in ("le", "lt") and not is_scalar(claim) and not is_trivial(claim)
        return (is_chained and self.inequality(scope, claim, PASSES[:4])) or follows(scope, claim, ())

    # ---- Links ----

    @contextmanager
    def _working_on(self, link: Link) -> Iterator[None]:
        outer, self._busy = self._busy, [*self._busy, *[link] * link.is_detour]
        try:
            yield
        finally:
            self._busy = outer

    def _linked(self, scope: Scope, t: Term, aim: Aim) -> Iterator[Bound]:
        suprema = (link for u in aim.kept if u.op == "sup" for link in links.below(scope, u))
        own, seen = forms(t)[0], set[Term]()
        at_hand = kinds_in(t).union(_kinds_stated(scope), *map(kinds_in, aim.kept))
        norms = {u.data for u in aim.kept if u.op == "norm"}
        for link in (*links.stated(scope), *suprema, *self.links):
            is_alike = link.small.op == own.op and link.small.data in (own.data, "p")
            is_apt = aim.detours > 1 or not link.premise or link.norms <= at_hand
            is_last = link.is_detour > aim.detours  # It is free if it ends the chain.
            is_apt &= not is_last or (link.large.op == "norm" and not link.given and link.large.data in norms)
            if is_alike and is_apt and link not in self._busy:
                rest = aim._replace(detours=max(aim.detours - link.is_detour, 0))
                if link.is_detour and not aim.is_greedy and self.bounds.depth <= 2:
                    self.work = min(self.work, MOST_WORK // 2)  # Each first detour has its turn.
                for values in self._instances(scope, link, t, rest, _fits(link, t)):
                    large = unfold(substitute(link.large, values))
                    inner = list(map(normal, _quantities(large)))
                    if is_last and not all(map(aim.has, inner)):
                        continue
                    if link.premise and any(not kinds_in(u, False) <= at_hand for u in inner):
                        continue
                    if not any(self.bounds.is_open(scope, u) for u in inner) and normal(large) not in seen:
                        seen |= set() if link.given else {normal(large)}
                        yield from self._through(scope, link, values, t, large, rest)

    def _at_once(self, scope: Scope, t: Term, target: Term, aim: Aim) -> Iterator[Bound]:
        t = normal(t)
        for link in self.links if t.op == "norm" else ():
            if link.given and link.small.op == t.op and link.norms <= kinds_in(t) | kinds_in(target):
                fits = (own for m in _fits(link, t) for own in _reaching(m, link, target))
                for values in self._instances(scope, link, t, aim, fits) if link not in self._busy else ():
                    large = unfold(substitute(link.large, values))
                    yield from self._through(scope, link, values, t, large, aim)

    def _instances(
        self, scope: Scope, link: Link, t: Term, aim: Aim, fits: Iterator[Match]
    ) -> Iterator[Values]:
        for first in itertools.islice(fits, MOST_MATCHES):
            self.work += 1
            for m in (
                self._directed(scope, first, link, t, aim)
                if self.work < MOST_WORK or not link.premise
                else ()
            ):
                if not (m := _with_inclusions(m)).open <= b.conjunction(*link.given).free:
                    continue
                with self._working_on(link):
                    solved = list(self._solved(scope, m, link.given, aim))
                for whole in solved:
                    values = _as_declared(whole.values)
                    if not whole.open and normal(unfold(substitute(link.small, values))) == normal(t):
                        yield values

    def _through(
        self, scope: Scope, link: Link, values: Values, t: Term, large: Term, aim: Aim
    ) -> Iterator[Bound]:
        given = [unfold(substitute(c, values)) for c in link.given]
        given += [inside(x, substitute(y.domain, values)) for y, x in values.items() if is_parametric(y)]
        numeric = [c for own in given for c in conjuncts(own) if is_scalar(c)]
        if b.INFINITY in values.values():
            return
        if not large.free <= scope.variables or not all(holds(scope, c) for c in numeric):
            return
        found = self.bounds.above(scope, large, aim)
        if not found or any(
            self.looks_false(scope, c) for c in given if not is_scalar(c) and not is_trivial(c)
        ):
            return

        @cache
        def step() -> Fact:
            with self._working_on(link):
                self.used.append(link.fact(scope, values, self.prove))
                fact = follows(scope, b.le(t, large), self.used[-1:])
            self.remarks += filter(None, [link.premise.remark(fact.claim, values)] if link.premise else [])
            return fact

        yield from (then(scope, t, step, bound) for bound in found)

    def _directed(self, scope: Scope, m: Match, link: Link, t: Term, aim: Aim) -> Iterator[Match]:
        """What only the larger side shows is some quantity of the goal or of a hypothesis."""
        waiting = sorted((u for u in _quantities(link.large) if m.is_open(u)), key=size)
        covers = (Term("cover", u.args, u.data) for u in aim.kept if u.op == "packing")
        known = (
            own
            for u in (*aim.kept, *covers, *_stated(scope))
            for own in (u, by_definition(u))
            if own and own != t
        )
        targets = [form for u in dict.fromkeys(known) for form in forms(u)] if waiting else []

        def placed(m: Match, patterns: Sequence[Term], taken: tuple[Term, ...]) -> Iterator[Match]:
            if not patterns:
                yield m
                return
            pattern = substitute(patterns[0], {x: u for x, u in m.values.items() if u.op == "lam"})
            alike = (
                [form for form in targets if form.op == pattern.op and form not in taken]
                if m.is_open(pattern)
                else []
            )
            found = [(own, form) for form in alike for own in itertools.islice(match(m, pattern, form), 1)]
            if not found and pattern.op == "sum":
                found = [(own, form) for form in alike for own in match(m, pattern.domain, form.domain)]
            for own, form in found + [(m, pattern)] * (not found or any(map(m.is_open, patterns[1:]))):
                yield from placed(own, patterns[1:], (*taken, form))

        found = (own for whole in placed(m, waiting, ()) for own in _with_a_radius(whole, link, self._target))
        return itertools.islice(found, MOST_MATCHES)

    # ---- Constants ----

    def _solved(self, scope: Scope, m: Match, given: Sequence[Term], aim: Aim) -> Iterator[Match]:
        """Values for the constants in hypotheses such as `lipschitz(phi, L)`, at which those should hold."""
        claim = next((c for c in given if m.is_open(c)), None)
        if claim is None:
            yield m
            return
        alike = (known.claim for known in hypotheses(scope) if known.claim.op == claim.op)
        stated = [part for whole in alike for part in taken_apart(whole)]
        stated = stated if claim.op == "forall" or any(t.op == "ite" for t in subterms(claim)) else []
        stated += [m.put(t) for t in [_reflexive(m, claim)] if t]
        fits = (own for t in stated for own in itertools.islice(match(m, claim, t), 1))
        for own in itertools.islice(fits, 2):
            yield from self._solved(scope, own, [c for c in given if c != claim], aim)
        if not all(map(is_parametric, m.open & claim.free)):
            return
        for values in itertools.islice(
            self._constants(scope, unfold(substitute(claim, _as_declared(m.values))), m.open, aim), 2
        ):
            own = m
            for x, value in values.items():
                own = own.binding(x, value)
            yield from self._solved(scope, own, [c for c in given if c != claim], aim)

    def _constants(self, scope: Scope, claim: Term, wanted: frozenset[Term], aim: Aim) -> Iterator[Values]:
        if claim.op == "lipschitz":
            slope = lipschitz_bound(scope, normal(claim.args[0])) if claim.args[1] in wanted else None
            if slope is not None and aim.allows(slope):
                yield {claim.args[1]: slope}
                return
            yield from self._constants(scope, unfold(definition(claim)), wanted, aim)
        elif claim.op == "forall" and wanted.isdisjoint(claim.domain.free):
            inner, x = scope.fix(claim.name, claim.domain)
            yield from self._constants(inner, claim.at(x), wanted, aim._replace(hidden=aim.hidden | {x}))
        elif claim.op == "le" and wanted.isdisjoint(claim.args[0].free):
            units = grouped(poly(claim.args[1]), lambda u: u not in wanted)
            if all(len(monomial) == len(p) == 1 for monomial, p in units.items()):
                cofactors = {monomial[0][0]: p for monomial, p in units.items()}
                own = aim._replace(
                    kept=(*aim.kept, *(u for p in cofactors.values() for m in p for u, _ in m))
                )
                for bound in self.bounds.above(
                    scope, claim.args[0], own._replace(detours=max(aim.detours, 1))
                ):
                    for value in dict.fromkeys((bound.value, _without_logarithms(bound.value, aim))):
                        if (values := _coefficients(poly(value), cofactors, aim)) is not None:
                            yield values


def _fits(link: Link, t: Term) -> Iterator[Match]:
    """A link about two vectors says nothing new of one and its negative."""
    for m in (m for form in forms(t) for m in match(Match.of(link.variables), link.small, form)):
        vectors = [normal(u) for x, u in m.values.items() if x not in m.open and sort_of(x) == "vector"]
        if not any(normal(b.scale(-1, u)) == v for u, v in itertools.combinations(vectors, 2)):
            yield m


def _reaching(m: Match, link: Link, target: Term) -> Iterator[Match]:
    """Values at which its larger side is the target. The base of a power may be 1."""
    bases = (u.args[0] for u in subterms(link.large) if u.op == "pow" and u.args[1].op != "num")
    for own in (m, *(m.binding(x, b.ONE) for x in bases if x in m.open)):
        large = link.large if own is m else normal(own.put(link.large))
        yield from itertools.islice(match(own, large, target), 1)


def _with_a_radius(m: Match, link: Link, target: Term) -> list[Match]:
    """A summand that nothing else settles, as the radius in Dudley's bound, is the target's, or 1/√m."""
    is_cut = link.premise and link.large.op == "add" and is_over_signs(link.small)
    alone = [(x, u) for u in summands(link.large) if is_cut for x in u.free & m.open if u.free == {x}]
    for x, summand in alone[:1]:
        terms = [u for u in target.args if target.op == "add" and is_constant(u) and sign(u)]
        radii = [normal(b.div(b.mul(u, x), summand)) for u in terms]
        is_closed = not any(_quantities(link.large))
        usual = [b.div(1, b.sqrt(m.put(link.small.domain.args[1])))] * is_closed
        radii = sorted((u for u in radii if x not in u.free), key=size)[:1]
        return [m, *(m.binding(x, u) for u in (*radii, *usual))]
    return [m]


def _signs(claim: Term) -> list[Term]:
    """That the Rademacher averages on its larger side are not negative."""
    return [b.le(0, t) for t in parts(claim.args[1]) if t.op == "mean" and classes_in(t)]


def _reflexive(m: Match, claim: Term) -> Term | None:
    """A universal equation with its left side on the right too, if that side is known."""
    if claim.op == "forall":
        body = _reflexive(m, claim.args[1])
        return body and claim.with_args((claim.domain, body))
    known = [side for side in claim.args if not m.is_open(side)] if claim.op == "eq" else []
    return Term("eq", known * 2) if len(known) == 1 else None


def _without_logarithms(t: Term, aim: Aim) -> Term:
    """Likely a larger term, with x - 1 for each log x that a constant may not have."""
    if t.op == "log" and t.args[0].op == "pow":
        return b.mul(t.args[0].args[1], _without_logarithms(b.log(t.args[0].args[0]), aim))
    if t.op == "log" and not aim.allows(t):
        return t.args[0].args[0] if t.args[0].op == "exp" else _less_one(t.args[0])
    return t.with_args([_without_logarithms(u, aim) for u in t.args]) if t.op in ("add", "mul") else t


def _rank(link: Link) -> tuple[int, ...]:
    """The link that fits most closely is tried first, and one that splits a sum after its equals.

    A class is split into parts only where contraction does not apply to it whole.
    """
    shape = [t.op for t in subterms(link.small) if t.op not in ("var", "bound", "tuple")]
    is_late = bool(link.given) if link.is_detour else is_over_signs(link.small) and not link.given
    return link.is_detour, is_late, -len(shape), not {"add", "vadd", "mul", "scale"}.isdisjoint(shape)


def _less_one(t: Term) -> Term:
    return as_term({monomial: c for monomial, c in poly(b.sub(t, 1)).items() if c > 0})


def _quantities(pattern: Term) -> Iterator[Term]:
    if pattern.op in ARITHMETIC and pattern.op != "abs":
        yield from (u for arg in pattern.args for u in _quantities(arg))
    elif pattern.op == "mean" and not pattern.args[1].loose:
        yield from _quantities(pattern.args[1])
    elif pattern.op not in ("var", "num"):
        yield pattern


@per_scope
def _stated(scope: Scope) -> list[Term]:
    relations = (known.claim for known in hypotheses(scope) if is_relation(known.claim))
    return [u for claim in relations for side in claim.args for u in parts(side) if u.op != "var"]


@per_scope
def _kinds_stated(scope: Scope) -> frozenset[object]:
    return frozenset().union(*(kinds_in(known.claim) for known in hypotheses(scope)))


def _with_inclusions(m: Match) -> Match:
    """A map between two spaces that nothing shows takes each point to itself."""
    for x in m.values:
        if x in m.open and x.domain.op == "maps" and x.domain.args[0] in m.values.keys() - m.open:
            if x.domain.args[0] == x.domain.args[1]:
                continue
            same = binder("lam", "t", m.put(x.domain.args[0]), lambda t: t)
            for own in itertools.islice(match(m, x, same), 1):
                m = own if membership(same.open()[0], own.put(x.domain.args[1])) is not None else m
    return m


def _as_declared(values: Values) -> Values:
    """Each function on just the domain that its variable declares."""
    found = dict(values)
    for x, value in values.items():
        if (
            x.domain.op == "maps"
            and value.op == "lam"
            and (domain := substitute(x.domain.args[0], values)) != value.domain
        ):
            found[x] = binder("lam", value.name, domain, partial(b.app, value))
    return found


def _coefficients(p: Poly, cofactors: dict[Term, Poly], aim: Aim) -> Values | None:
    """The constants for which a polynomial is the sum of each times its cofactor."""
    found: dict[Term, list[Poly]] = {x: [] for x in cofactors}
    for monomial, c in p.items():
        for x, cofactor in sorted(cofactors.items(), key=lambda pair: () in pair[1]):
            ((unit, scale),) = cofactor.items()
            rest = merged((*monomial, *((t, -k) for t, k in unit)))
            if all(aim.allows(t) for t, _ in rest) and set(unit) <= set(monomial):
                found[x].append({rest: c / scale})
                break
        else:
            return None
    return {x: as_term(plus(own)) for x, own in found.items()}
