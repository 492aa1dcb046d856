"""From a guess to a value for every variable of a premise: spaces, ranges, laws and constants."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from radproof import scalar
from radproof.kernel import Scope
from radproof.kernel.evident import is_parametric, listed, sign, two_values
from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import Poly, as_term, grouped, minus
from radproof.prover.differences import lipschitz_bound, sensitivity_bound
from radproof.prover.envelopes import bounded_in_size
from radproof.prover.estimates import estimate
from radproof.prover.forms import (
    atoms,
    closed_parts,
    conjuncts,
    difference,
    is_average,
    is_draw,
    is_relation,
    quantities,
    quotient,
    size,
)
from radproof.prover.inference import Inference
from radproof.prover.known import decided, extreme, holds, hypotheses, sign_of
from radproof.prover.premises.rules import Rule, is_meta
from radproof.prover.premises.substitutions import Solution, Substitution, match_number
from radproof.prover.ranges import objects, span
from radproof.terms import (
    Term,
    bind,
    binder,
    build as b,
    carrier,
    envelope,
    factors,
    fresh,
    is_sample,
    same_sort,
    sort_of,
    space_of,
    substitute,
    subterms,
    unfold,
    widened,
)

RAISED = ("mean", "norm")


class Misfit(Exception):
    """The guess can't be made to meet the premise's declarations."""


class Fitting:
    """`stretched` shifts and scales each function to fill its declared range, even from inside it."""

    def __init__(
        self, scope: Scope, rule: Rule, guess: Substitution, stretched: bool, inference: Inference
    ) -> None:
        self.scope, self.rule, self.guess, self.stretched = scope, rule, guess, stretched
        self.inference = inference
        own = set(rule.premise.metas.values())
        self.values = {x: t for x, t in guess.values.items() if x in own and not is_sample(x)}
        self.fitted: set[Term] = set()  # the ends of ranges that may still widen
        self.moved: dict[Term, Term] = {}  # for a class: the member that its choices give
        self.has_slack = False

    def put(self, t: Term) -> Term:
        return substitute(t, self.values)

    def is_open(self, t: Term) -> bool:
        return any(map(is_meta, self.put(t).free))

    def unify(self, pattern: Term, actual: Term) -> None:
        """Give a pattern's unsettled spaces the goal's."""
        if (
            is_meta(pattern)
            and pattern not in self.values
            and pattern.domain.op in ("spaces", "vector_spaces")
        ):
            self.values[pattern] = actual if pattern.domain.op == "spaces" else widened(actual)
            for dimension, own in (
                zip(pattern.domain.args, self.values[pattern].args[0].args, strict=False)
                if pattern.domain.args
                else ()
            ):
                self.values.setdefault(dimension, own)
        elif (
            pattern.op == actual.op
            and pattern.op in ("product", "maps")
            and len(pattern.args) == len(actual.args)
        ):
            for p, t in zip(pattern.args, actual.args, strict=True):
                self.unify(p, t)
        elif pattern.op == "finite" and len(values := listed(actual) or ()) == len(pattern.args):
            for x, value in zip(sorted(pattern.args, key=lambda x: x.name), values, strict=True):
                if is_meta(x):
                    self.values.setdefault(x, b.num(value))
        elif pattern.op == "ball" and sort_of(actual) == "set":
            self.unify(pattern.args[0], actual)

    def settle(self) -> None:
        guess = self.guess
        if guess.is_whole:
            self.values = dict(guess.values)
            return
        for declared in (True, False):
            for meta, solution in guess.functions.items():
                domain = _function_space(meta).args[0]
                spaces = factors(domain) if len(solution.parameters) > 1 else (domain,)
                for space, parameter in zip(spaces, solution.parameters, strict=False):
                    outputs = {_function_space(other).args[1] for other in guess.functions}
                    if solution.declared == declared and (declared or space not in outputs):
                        self.unify(space, parameter.domain)
        points = {law: self._point(law) for law in guess.points if is_meta(law)}
        for _ in range(2):
            before = dict(self.values)
            for meta, solution in guess.functions.items():
                self.values[meta] = self._function(meta, solution)
            for law, point in points.items():
                self.values[law] = self._law(law, point)
            if (
                all(before.get(x, self.values[x]) == self.values[x] for x in self.fitted)
                and len(guess.functions) < 2
            ):
                break
        for x, target in guess.values.items():
            if is_sample(x) and is_meta(x):
                self.values[x] = self._sample(x, target)

    def _point(self, law: Term) -> list[Term]:
        """A term for each factor of a law's point. Where the goal shows none, anything will do."""
        origin, reads, spaces = self.guess.points[law], self.guess.reads, factors(carrier(law))
        if (law, None) in reads:
            self.unify(carrier(law), space_of(reads[law, None]))
            whole = reads[law, None]
            return [b.proj(whole, k) for k in range(len(spaces))] if len(spaces) > 1 else [whole]
        parts = []
        for k, space in enumerate(spaces):
            own = [b.proj(origin, k)] if len(factors(space_of(origin))) == len(spaces) > 1 else []
            wanted = self.put(space)
            options = [*own, origin, wanted.args[0] if wanted.op == "finite" else b.ZERO]
            usable = [t for t in options if is_meta(wanted) or same_sort(space_of(t), wanted)]
            if (law, k) not in reads and not usable:
                raise Misfit
            parts.append(reads.get((law, k)) or usable[0])
            self.unify(space, space_of(parts[-1]))
        return parts

    def _law(self, law: Term, point: list[Term]) -> Term:
        origin = self.guess.points[law]
        inner, z = self.scope.fix("z", origin.domain)
        parts = [substitute(t, {origin: z}) for t in point]
        parts = [self._within(inner, t, space) for t, space in zip(parts, factors(carrier(law)), strict=True)]
        value, space = normal(b.tuple_of(*parts)), self._settled(carrier(law))
        if value == z and normal(space) == normal(carrier(origin.domain)):
            return origin.domain
        return b.push(origin.domain, bind("lam", z, value), space)

    def _sample(self, x: Term, target: Term) -> Term:
        law = self.values.get(x.domain.args[0], x.domain.args[0])
        if law.op != "push" or (x.domain.args[0].op == "push" and x.domain.args[0] not in self.guess.points):
            return target
        if x.domain.args[0].op == "push":
            origin, reads = self.guess.points[x.domain.args[0]], self.guess.reads
            view = bind("lam", origin, reads.get((x.domain.args[0], None), origin))
        else:
            view = law.args[1]
        return binder("lam", "i", space_of(target).args[0], lambda i: b.app(view, b.app(target, i)))

    def _settled(self, t: Term) -> Term:
        if self.is_open(t):
            raise Misfit
        return self.put(t)

    def _function(self, meta: Term, solution: Solution) -> Term:
        domain, codomain = _function_space(meta).args
        spaces = factors(domain) if len(solution.parameters) > 1 else (domain,)
        if len(spaces) != len(solution.parameters):
            raise Misfit
        for space, parameter in zip(spaces, solution.parameters, strict=True):
            self.unify(space, parameter.domain)
            if space.op == "interval" == parameter.domain.op:
                for end, own in zip(space.args, parameter.domain.args, strict=True):
                    if is_meta(end) and own.op != "infinity":
                        self.values.setdefault(end, own)
            if not same_sort(self._settled(space), parameter.domain):
                raise Misfit
        scope = self.scope
        names: dict[Term, Term] = {}
        for choice in solution.choices:
            scope, names[choice] = scope.fix(choice.name, substitute(choice.domain, names))
        chosen = list(names.values())
        scope, point = scope.fix("x", self.put(domain))
        parts = [b.proj(point, k) for k in range(len(spaces))] if len(spaces) > 1 else [point]
        body = substitute(solution.body, names | dict(zip(solution.parameters, parts, strict=True)))
        if not body.free <= scope.variables:
            raise Misfit
        function = bind("lam", point, self._within(scope, normal(body), codomain, chosen))
        if meta.domain.op == "maps":
            return normal(function)
        self.moved[meta] = substitute(function, {new: old for old, new in names.items()})
        if len(chosen) == 1:
            return normal(bind("image", chosen[0], function))
        sets = b.product(*(x.domain for x in chosen))
        return binder(
            "image",
            "f",
            sets,
            lambda f: substitute(function, {x: b.proj(f, k) for k, x in enumerate(chosen)}),
        )

    def _within(self, scope: Scope, value: Term, space: Term, chosen: list[Term] | None = None) -> Term:
        """The value, shifted or scaled to lie in the space. Unsettled ends are chosen to fit."""
        if (
            is_meta(space)
            and space not in self.values
            and space.domain == b.SPACES
            and space_of(value) == b.REALS
        ):
            lo, hi = span(scope, value, objects(scope))
            self.values[space] = b.interval(lo, hi) if lo and hi else b.REALS
        self.unify(space, space_of(value))
        if space.op != "interval":
            wanted = self._settled(space)
            if not same_sort(space_of(value), wanted) or (
                wanted.op == "finite" and not _is_among(scope, value, wanted)
            ):
                raise Misfit
            return value
        if sort_of(value) != "number":
            raise Misfit
        if space == b.REALS:
            return value
        lo, hi = span(scope, value, objects(scope))
        if chosen and any(end in self.fitted or self.is_open(end) for end in space.args):
            lo, hi = self._extremes(scope, value, chosen, lo, hi)
        return self._between(scope, value, space, lo, hi)

    def _extremes(
        self, scope: Scope, value: Term, chosen: list[Term], lo: Term | None, hi: Term | None
    ) -> tuple[Term | None, Term | None]:
        """With no declared range, a class on finitely many points still has a least and a greatest value."""
        point = scope.variable
        if point is None or point.domain.op != "indices":
            return lo, hi
        low = high = value
        for x in (point, *reversed(chosen)):
            low, high = bind("inf", x, low), bind("sup", x, high)
        return lo or low, hi or high

    def _between(self, scope: Scope, value: Term, space: Term, lo: Term | None, hi: Term | None) -> Term:
        ends = [end if not self.fitted.isdisjoint(end.free) else self.put(end) for end in space.args]
        free = [any(map(is_meta, end.free)) for end in ends]
        needed = [own for own, end in zip((lo, hi), ends, strict=True) if end.op != "infinity"]
        if None in needed:
            raise Misfit
        fits = [
            is_free or end.op == "infinity" or holds(scope, b.le(*pair))
            for is_free, end, pair in zip(
                free, ends, ((ends[0], lo or b.ZERO), (hi or b.ZERO, ends[1])), strict=True
            )
        ]
        shift, scale = b.ZERO, b.ONE
        if lo and hi and all(end.op != "infinity" for end in ends):
            symmetric = all(free) and not poly(b.add(*ends))
            if not any(free) and (b.sub(*ends) != b.sub(lo, hi)):
                scale = b.div(b.sub(ends[1], ends[0]), b.sub(hi, lo)) if poly(b.sub(hi, lo)) else b.ONE
            if free == [False, True] and all(map(two_values, atoms(value))) and poly(b.sub(hi, lo)):
                scale = b.div(1, b.sub(hi, lo))  # A function of labels alone reads best as an indicator.
            if symmetric:
                shift = b.div(b.add(lo, hi), -2)
            elif not all(free):
                shift = b.sub(ends[1], hi) if free[0] else b.sub(ends[0], b.mul(scale, lo))
            if all(fits) and not self.stretched:
                self.has_slack |= bool(poly(shift)) or normal(scale) != b.ONE
                shift, scale = b.ZERO, b.ONE
        elif not all(fits):
            shift = b.sub(ends[0], lo) if lo and not fits[0] else b.sub(ends[1], hi or b.ZERO)
        for end, own, way in zip(ends, (lo, hi), (-1, 1), strict=True):
            if own and any(map(is_meta, end.free)):
                self._reach(scope, end, b.add(b.mul(scale, own), shift), way)
        return normal(b.add(b.mul(scale, value), shift))

    def _reach(self, scope: Scope, end: Term, own: Term, way: int) -> None:
        """Widen an end such as b or -B, so that it reaches this value."""
        p = poly(end)
        metas = [x for x in end.free if is_meta(x)]
        if len(metas) != 1 or p.keys() != {((metas[0], 1),)}:
            raise Misfit
        x, c = metas[0], p[((metas[0], 1),)]
        options = [b.div(own, c), *([self.values[x]] if x in self.values else [])]
        self.values[x] = as_term(decided(scope, poly(extreme(scope, options, way if c > 0 else -way))))
        self.fitted.add(x)

    # ---- Variables that only the hypotheses mention ----

    def completions(self, goal: Poly) -> Iterator[dict[Term, Term]]:
        """Values for all that is left, but for the event's parameter."""
        for hypothesis in self.rule.premise.given:
            for _ in range(2):
                if self.is_open(hypothesis):
                    self._satisfy(self.scope, unfold(self.put(hypothesis)))
        parameter = self.rule.likely.parameter if self.rule.likely else None
        self._by_coefficients(goal, parameter)
        named = {x.name: x for x in self.scope.variables if x.kind == "named" or is_parametric(x)}
        left = [x for x in self.rule.premise.metas.values() if x not in self.values and x != parameter]
        left.sort(key=lambda x: is_parametric(x) and x.name not in named)
        for x in left:
            if is_parametric(x) and x.name not in named and (best := self._best(x)) is not None:
                self.values[x] = best
                continue
            if x is left[-1] and ((x, 1),) in self.rule.pattern and x.name not in named:
                # A premise's free slack may be any summand of the goal's bound.
                summands = (as_term({m: -c}) for m, c in goal.items() if c < 0 and not quantities({m: c}))
                yield from (self.values | {x: t} for t in sorted(summands, key=size)[:2])
                return
            own = named.get(x.name, b.ONE if self._may_be_one(x) else None)
            if own is None or not (
                (is_parametric(own) and is_parametric(x)) or own.domain == self.put(x.domain)
            ):
                return
            self.values[x] = own
        yield self.values

    def _by_coefficients(self, goal: Poly, parameter: Term | None) -> None:
        """Choose the numbers that are left so that the relation has the goal's proportions."""
        if not any(
            is_parametric(x) and x != parameter for x in self.put(self.rule.relation).free if is_meta(x)
        ):
            return
        members = {x: self.guess.values[x] for x in self.rule.members if x in self.guess.values}
        own, wanted = (
            quantities(difference(substitute(self.rule.relation, self.values | members))),
            quantities(goal),
        )
        pairs = [(as_term(c), wanted[m]) for m, c in own.items() if m in wanted]
        ratios = (quotient(poly(c), d) for c, d in pairs if not self.is_open(c))
        for ratio, (c, d) in itertools.product(itertools.islice(ratios, 1), pairs):
            if self.is_open(c) and parameter not in c.free:
                found = next(
                    match_number(Substitution(self.scope), self.put(c), as_term(times(ratio, d))), None
                )
                self.values |= found.values if found else {}

    def _may_be_one(self, x: Term) -> bool:
        """A common factor, or what trades one random term of an event against its width."""
        if not is_parametric(x):
            return False
        is_traded = any(x in as_term(c).free for c in quantities(self.rule.pattern).values())
        is_factor = {dict(monomial).get(x) for monomial in self.rule.pattern} == {1}
        return is_factor or (is_traded and self.rule.likely is not None)

    def _best(self, x: Term) -> Term | None:
        """The free parameter that makes A/x + B x, or A x^2 - B x, least in the premise's bound."""
        relation = self.put(self.rule.relation)
        if any(x in t.free and not is_parametric(t) for t in atoms(relation)):
            return None
        for t in (b.neg(b.sub(*relation.args)), *(u.args[0] for u in closed_parts(relation, "exp"))):
            powers = grouped(poly(t), lambda u: x not in u.free)
            c = {k: as_term(powers[(x, k),]) for k in (-1, 1, 2) if ((x, k),) in powers}
            if len(c) == len(powers.keys() - {()}) and not any(
                is_meta(y) for u in c.values() for y in u.free
            ):
                if c.keys() == {-1, 1}:
                    return b.sqrt(normal(b.div(c[-1], c[1])))
                if c.keys() == {1, 2}:
                    return b.div(b.neg(c[1]), b.mul(2, c[2]))
        return None

    def _satisfy(self, scope: Scope, claim: Term) -> None:
        """Choose a constant so that a hypothesis such as `card(F) <= N` or `lipschitz(ell, L)` holds."""
        parameter = self.rule.likely and self.rule.likely.parameter
        if claim.op == "forall" and not any(map(is_meta, claim.domain.free)):
            inner, x = scope.fix(claim.name, claim.domain)
            for c in conjuncts(claim.at(x)):
                self._satisfy(inner, self.put(c))
            return
        if claim.op in b.TAIL_PROPERTIES and not self.is_open(Term("tuple", claim.args[:2])):
            found = self.inference.of(scope, claim)
            if not found:
                raise Misfit
            for wanted, value in zip(claim.args[2:], found[0].claim.args[2:], strict=True):
                # Only its square matters, so a negative factor may have left it negative.
                self._assign(scope, wanted, self._plainer(scope, value if sign(value) else b.absolute(value)))
            return
        if claim.op not in ("le", "lt", "eq", "lipschitz") or parameter in claim.free:
            return
        for known, wanted in (claim.args, claim.args[::-1]):
            unsettled = [x for x in wanted.free if is_meta(x)]
            if unsettled and not any(map(is_meta, known.free)):
                for value in self._bounds(scope, claim, known, wanted):
                    self._assign(scope, wanted, value)
                    return

    def _assign(self, scope: Scope, wanted: Term, value: Term) -> None:
        if wanted.op == "app" and is_meta(wanted.args[0]) and wanted.args[1].op == "var":
            # Values have gone into its domain, so the function is known by its name.
            own = next(x for x in self.rule.premise.metas.values() if x.data == wanted.args[0].data)
            if value.free <= self.scope.variables | {wanted.args[1]}:
                self.values[own] = bind("lam", wanted.args[1], value)
            return
        inner = value.free - self.scope.variables
        most = span(scope, value, frozenset(inner))[1] if inner else value
        if most is not None and sort_of(wanted) == "number":
            found = next(match_number(Substitution(scope), wanted, most), None) if poly(most) else None
            self.values |= found.values if found else {wanted: most} if is_meta(wanted) else {}

    def _plainer(self, scope: Scope, value: Term) -> Term:
        """A parameter, raised to what the hypotheses allow for the sums, means and lengths in it."""
        value = scalar.tidy(normal(value))
        sums = frozenset(x for t in atoms(value) if t.op in RAISED for x in t.free if not is_parametric(x))
        stated = [fact.claim for fact in hypotheses(scope) if is_relation(fact.claim)]
        is_stated = any(t.op in RAISED and t in atoms(value) for claim in stated for t in atoms(claim))
        most = span(scope, value, sums)[1] if is_stated else None
        return scalar.tidy(most) if most else value

    def _bounds(self, scope: Scope, claim: Term, known: Term, wanted: Term) -> Iterator[Term]:
        above = known == claim.args[0]
        if claim.op == "lipschitz":
            # Of vectors, a function that is built from norms is most often a contraction.
            on_vectors = sort_of(fresh("x", factors(space_of(known).args[0])[-1])) == "vector"
            yield from filter(None, [lipschitz_bound(scope, normal(known)), on_vectors and b.ONE] * above)
            return
        if known.op == "sensitivity" and above:
            blocks = self.guess.blocks
            if blocks is not None and len(known.args) > 1:
                yield from filter(None, [blocks.differences(self.scope, known.args[1])])
            elif found := sensitivity_bound(scope, known):
                yield scalar.tidy(found.value)
            return
        for fact in hypotheses(scope):
            if is_relation(fact.claim) and quantities(poly(known)):
                for k, side in enumerate(fact.claim.args):
                    if (fact.claim.op == "eq" or (k == 0) == above) and normal(side) == normal(known):
                        yield fact.claim.args[1 - k]
                own, p = quantities(poly(known)), difference(fact.claim)
                if own.keys() == quantities(p).keys():
                    ratio = quotient(own[next(iter(own))], quantities(p)[next(iter(own))])
                    rest = minus(poly(known), times(ratio, p))
                    if not quantities(rest) and (
                        fact.claim.op == "eq" or sign_of(scope, ratio) == 2 * above - 1
                    ):
                        yield as_term(rest)
        way = (1 if above else -1) * (claim.op != "eq")
        if known.free <= scope.variables and (given := estimate(scope, normal(known), way)):
            yield from [given.value] * (not any(map(is_draw, subterms(given.value))))
        if known.free <= self.scope.variables and quantities(poly(known)):
            yield known
        moving = (scope.variables - self.scope.variables) - wanted.free
        if claim.op == "eq":
            yield normal(known) if normal(known).free.isdisjoint(moving) else b.ZERO
        sharp = span(scope, known, moving)[above] if moving or known.free <= scope.variables else None
        plain = span(scope, known, objects(scope))[above] if quantities(poly(known)) else None
        # A range that moves with a true mean is seldom what a bound was stated with.
        has_a_mean = sharp and moving and any(t.op == "mean" and not is_average(t) for t in atoms(sharp))
        yield from filter(None, (plain, sharp) if has_a_mean else (sharp, plain))
        if known.op == "abs" and above and wanted.op == "app":
            yield bounded_in_size(scope, normal(known.args[0]), wanted.args[1].free, moving).claim.args[1]


def _function_space(meta: Term) -> Term:
    return envelope(meta) if meta.domain.op == "classes" else meta.domain


def _is_among(scope: Scope, value: Term, members: Term) -> bool:
    return space_of(value) == members or holds(scope, b.disjunction(*(b.eq(value, t) for t in members.args)))
