"""Adding lemmas in rounds. Each is true, so a further hypothesis or law can't undo a contradiction."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from radproof.kernel import Refused, Scope
from radproof.kernel.defined import definition
from radproof.kernel.evident import READINGS, is_parametric, is_whole, local, sign
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal, poly
from radproof.kernel.scope import assumption, is_trivial
from radproof.prover.core import atoms, instances, ranges, witnesses
from radproof.prover.core.chains.views import kinds_in
from radproof.prover.core.instances import Pool
from radproof.prover.core.laws import Law
from radproof.prover.core.patterns import Match, operations
from radproof.prover.core.witnesses import Literal, is_deep
from radproof.prover.forms import CONNECTED, conjuncts, is_existence, is_relation, negated
from radproof.prover.known import hypotheses
from radproof.prover.lemmas import Auxiliary, conditions, elementary
from radproof.terms import Term, build as b, carrier, is_diffuse, sort_of, space_of, subterms, unfold

MOST_EVENTS = 6
COUNTS = ("growth", "covering")
DEFINED_CLAIMS = ("lipschitz", *b.TAIL_PROPERTIES)

# What may suggest lemmas for an inequality that is to be shown, in a scope with the witnesses.
Source = Callable[[Scope, Term], Iterable[Auxiliary]]


class Plan(NamedTuple):
    """How widely to look. A wider plan proves more, but its lemmas slow z3 down, so each starts afresh."""

    level: int  # laws up to this effort apply
    generations: int  # terms of fewer generations bring in more
    lemmas: int  # the most that are added
    sums: bool = False  # add multiples of hypotheses to the goal before taking a witness
    pairs: bool = False  # a witness for each two means, and multiples of laws
    wide: bool = False  # witnesses for hypotheses too, and values that no pattern shows


class Role(IntEnum):
    """Where a claim comes from. The nearer to the goal, the more is done with it."""

    LAW = 0
    GIVEN = 1
    GOAL = 2


class Origin(NamedTuple):
    role: Role
    generation: int = 0
    is_sum: bool = False  # A sum of inequalities enters no further sum.

    def later(self, by: int = 1) -> Origin:
        return self._replace(generation=self.generation + by)


class Witness(NamedTuple):
    """A variable, and the lemma that says what it was chosen for."""

    variable: Term
    chosen: Auxiliary | None


class Saturation:
    def __init__(
        self, scope: Scope, plan: Plan, laws: Sequence[Law], source: Source | None, values: Sequence[Term]
    ) -> None:
        self.scope, self.plan, self.source, self.values = scope, plan, source, values
        self.given = scope.parent or scope  # without the denial
        self.outer = frozenset(x for x in scope.variables if x.kind == "symbol")
        self.laws = [law for law in laws if law.level <= plan.level + _is_favoured(scope, law, plan)]
        self.is_hopeless: Callable[[Term], bool] = bool  # whether a claim can hold beside the hypotheses
        self.lemmas: dict[Term, Auxiliary] = {}
        self.witnesses: dict[Term, Witness] = {}
        self.pool = Pool()
        self.literals: dict[Literal, Origin] = {}
        self.universals: dict[Term, Origin] = {}
        self.premises: dict[Term, Origin] = {}  # of implications
        self._values_of: dict[Term, list[Term]] = {}  # a supremum's, at the members tried
        self._bounds: dict[Term, Term] = {}  # the supremum that a universal claim is about
        self._vanishing: dict[Term, None] = {}
        self._done: set[object] = set()

    def _once(self, *key: object) -> bool:
        count = len(self._done)
        self._done.add(key)
        return len(self._done) > count

    @property
    def is_full(self) -> bool:
        return len(self.lemmas) >= self.plan.lemmas + 60 * (self.source is not None and self.plan.level)

    def add(self, lemma: Auxiliary | None, origin: Origin, look_inside: bool = True) -> None:
        if lemma is None:
            return
        with suppress(Unsupported):
            if not is_trivial(lemma.claim):
                self.lemmas.setdefault(normal(lemma.guarded), lemma)
            if look_inside:
                self.pool.add(lemma.guarded, origin.generation)
                self._walk(lemma.claim, origin)
            for guard in filter(is_relation, lemma.guards) if self.plan.wide else ():
                self._walk(negated(guard), Origin(Role.GIVEN, origin.generation + 1))

    def state(self, lemma: Auxiliary, origin: Origin) -> None:
        """Add a claim that is known to be defined, with what that says of its terms."""
        self.add(lemma, origin)
        for c in conditions(lemma.claim):
            if c not in lemma.guards:
                self.add(Auxiliary(c, partial(elementary, claim=c), lemma.guards), origin, look_inside=False)

    def consider(self, claim: Term, origin: Origin) -> None:
        """Find the lemmas for a claim that is not known to hold."""
        self.pool.add(claim, origin.generation)
        self._walk(claim, origin)

    def events(self) -> Iterator[tuple[list[Term], list[Term]]]:
        """Once for each law with several events: their probabilities, and their indicators at a new point."""
        found = dict.fromkeys(u for t in self.pool.having("mean", 1) for m in poly(t) for u, _ in m)
        chances = [t for t in found if t.op == "mean" and b.is_indicator(t.args[1])]
        for law in dict.fromkeys(t.domain for t in chances):
            own = [t for t in chances if t.domain == law][:MOST_EVENTS]
            if own[2:] and self._once("events", law) and (x := self._variable(own[0].name, law, law)):
                self.witnesses[law] = Witness(x, None)
                for t in own:
                    self.pool.add(t.at(x), 0)
                self.round()
                yield own, [t.at(x) for t in own]

    # ---- What a claim may assert ----

    def _walk(self, claim: Term, origin: Origin) -> None:
        if not self._once("walk", claim, origin.role):
            return
        inner = claim.args[0] if claim.op == "not" else claim
        if is_existence(inner):
            if claim is not inner:
                self.add(Auxiliary(inner, partial(elementary, claim=inner)), origin, look_inside=False)
        elif inner.op in b.TAIL_PROPERTIES and not (self.plan.level or self._has_exponential_moment()):
            return
        elif inner.op in DEFINED_CLAIMS:
            self.add(atoms.defining(inner), origin, look_inside=False)
            meaning = unfold(definition(inner))
            self._walk(meaning if claim is inner else negated(meaning), origin)
        elif inner.op == "eq" and is_relation(inner):
            for sides in (inner.args, inner.args[::-1]):
                self._walk((b.le if claim is inner else b.lt)(*sides), origin)
        elif claim.op == "not" and inner.op in CONNECTED:
            self._walk(negated(inner), origin)
        elif claim.op in ("and", "or", "implies"):
            for k, arg in enumerate(claim.args):
                is_premise = claim.op == "implies" and k == 0
                self._walk(b.negation(arg) if is_premise else arg, origin)
                if is_premise and origin.role < Role.GOAL:
                    self.premises |= {
                        c: origin for c in conjuncts(arg) if c.op in ("le", "lt") and is_deep(c)
                    }
        elif claim.op == "forall":
            self.universals[claim] = max(origin, self.universals.get(claim, origin), key=lambda own: own.role)
        elif claim.op == "exists":
            self._name(claim, origin)
        elif claim.op in ("le", "lt"):
            self._note(Literal(b.sub(*claim.args[::-1]), claim.op == "lt"), origin)

    def _has_exponential_moment(self) -> bool:
        return any("exp" in operations(t) for t in self.pool.having("mean", 0))

    def _note(self, literal: Literal, origin: Origin) -> None:
        if literal in self.literals and self.literals[literal].role >= origin.role:
            return
        self.literals[literal] = origin
        self.pool.add(literal.claim, origin.generation)
        for t in literal.parts:
            if t.op == "ite" and is_deep(t):
                way = witnesses.direction(literal.value, t) * b.is_indicator(t)
                for test in [t.args[0]] * (way >= 0) + [negated(t.args[0])] * (way <= 0):
                    self._walk(test, origin)
                for branch in () if b.is_indicator(t) else t.args[1:]:
                    self._note(literal.putting({t: branch}), origin)
            elif t.op == "mean" and origin == Origin(Role.GIVEN) and sign(t) and len(self._vanishing) < 4:
                self._vanishing |= dict.fromkeys(atoms.vanishing(literal, t))

    def _variable(self, name: str, domain: Term, key: Term) -> Term | None:
        with suppress(Refused):
            self.scope, x = self.scope.fix(name, domain, key.key.hex()[:16])
            return x
        return None

    def _name(self, claim: Term, origin: Origin, look_inside: bool = True) -> Term | None:
        """The witness of a claim that something exists."""
        if claim not in self.witnesses:
            if self.is_full or (x := self._variable(claim.name, claim.domain, claim)) is None:
                return None
            self.witnesses[claim] = Witness(
                x, Auxiliary(claim.at(x), assumption, (*conditions(claim), claim))
            )
        x, chosen = self.witnesses[claim]
        self.pool.add(x, origin.generation)
        if chosen and look_inside:
            self.state(chosen, origin)
        self.add(chosen, origin, look_inside=False)
        return x

    def _witness(self, lemma: Auxiliary | None, origin: Origin) -> Term | None:
        """Add a lemma that ends in `exists`, and name its witness."""
        if lemma is None or self.is_full:
            return None
        self.add(lemma, origin, look_inside=False)
        return self._name(lemma.claim.args[1] if lemma.claim.op == "implies" else lemma.claim, origin, False)

    # ---- One round ----

    def round(self) -> bool:
        """Whether anything was added."""
        before = len(self.lemmas), len(self.literals)
        for step in (self._open_literals, self._instantiate, self._atoms, self._apply_laws, self._combine):
            with suppress(Unsupported):
                step()
        return before != (len(self.lemmas), len(self.literals))

    def pursue(self, premise: Term) -> None:
        """Take a premise as a goal, once it is known that proving it would do."""
        self._walk(negated(premise), Origin(Role.GOAL, min(self.premises.pop(premise).generation, 1)))

    def _ranked(self) -> list[tuple[Literal, Origin]]:
        deep = (pair for pair in self.literals.items() if is_deep(pair[0].value))
        return sorted(deep, key=lambda pair: (-pair[1].role, pair[1].generation))

    def _open_literals(self) -> None:
        for literal, origin in self._ranked():
            if origin.generation <= self.plan.generations - (origin.role < Role.GOAL) + self.plan.sums:
                self._open(literal, origin)
                if origin.role == Role.GOAL:
                    self._at_members(literal, origin)

    def _open(self, literal: Literal, origin: Origin) -> None:
        if self.is_full or not self._once("open", literal, origin.role):
            return
        is_goal = origin.role == Role.GOAL
        if is_goal and self.source is not None and origin.generation < self.plan.generations:
            for lemma in self.source(self.scope, negated(literal.claim)):
                self.add(lemma, Origin(Role.GIVEN, origin.generation + 1))
        if options := witnesses.by_cases(literal):
            for option in options:
                self._note(option, origin)
                self._open(option, origin)
            return
        if drawn := {t: normal(t) for t in literal.parts if t.op == "mean" and b.is_marginal(t.domain)}:
            self._note(plain := literal.putting(drawn), origin)
            self._open(plain, origin)
            return
        if is_goal and not origin.is_sum:
            self._rewrite(literal, origin)
        is_replaced = False
        for t in literal.parts:
            if t.op in ("distance", "growth", "sensitivity", "total_variation"):
                self._note(literal.putting({t: unfold(definition(t))}), origin)
            if t.op == "mean" and origin.role > Role.LAW and (way := witnesses.direction(literal.value, t)):
                for bound in witnesses.bounding_inside(t, -way):
                    self._bounds[bound.claim] = t
                    self.add(bound, Origin(Role.LAW, origin.generation))
            extreme = witnesses.as_extreme(t)
            if extreme is None or (t.op == "norm" and origin.role == Role.LAW):
                continue
            way = witnesses.direction(literal.value, t) * (-1 if t.op == "inf" else 1)
            if (way <= 0 or self.plan.wide) and self._once("bound", t):
                bound = witnesses.bounding(t, extreme)
                self._bounds[bound.claim] = t
                self.add(bound, Origin(Role.LAW, origin.generation))
            if t.op == "norm" and conditions(literal.putting({t: extreme.open()[1]}).value) != conditions(
                literal.value
            ):
                continue
            if way >= 0 and not is_replaced and (is_goal or t.op != "norm" or self.plan.wide):
                is_replaced = self._approach(literal, t, extreme, origin) and way > 0 and t.op != "norm"
        if not is_replaced and (is_goal or (self.plan.wide and origin.role == Role.GIVEN)):
            self._open_means(literal, origin)
            self._open_sums(literal, origin)

    def _rewrite(self, literal: Literal, origin: Origin) -> None:
        """Carry the goal on with its last steps apart, its sums over one range, or its means conditioned."""
        parts = literal.parts
        sums = [t for t in parts if ranges.is_summed(t)]
        ways = [[lemma for t in parts for lemma in ranges.peeled(t, False)]]
        if origin.generation < self.plan.generations:
            ways += [
                [lemma for t in sums for lemma in ranges.nested(self.scope, t, u)]
                for u in sums[:3]
                * any(t.op == "sum" or t.domain.free & self.scope.variables - self.outer for t in sums)
            ]
            for known in ranges.conditions_in(self.pool)[:2]:
                ways.append([lemma for t in parts if (lemma := ranges.tower(t, *known))])
        for lemmas in filter(None, ways):
            values = {}
            for lemma in lemmas:
                self.add(lemma, Origin(Role.LAW, origin.generation), look_inside=False)
                self.pool.add(lemma.claim, origin.generation)
                old, new = lemma.claim.args
                values[old.args[-1] if old.op == "mul" else old] = (
                    b.div(new, b.mul(*old.args[:-1])) if old.op == "mul" else new
                )
            self._note(literal.putting(values), origin._replace(is_sum=True))

    def _open_sums(self, literal: Literal, origin: Origin) -> None:
        sums = [t for t in literal.parts if t.op == "sum"]
        for members in dict.fromkeys(normal(t.domain) for t in sums):
            weights, is_linear = witnesses.slopes(literal, [t for t in sums if normal(t.domain) == members])
            if weights and is_linear and (x := self._witness(ranges.positive_term(weights), origin)):
                self._note(Literal(b.add(*(b.mul(c, t.at(x)) for t, c in weights.items())), True), origin)

    def _approach(self, literal: Literal, t: Term, extreme: Term, origin: Origin) -> bool:
        if x := self._witness(witnesses.near(self.scope, literal, t, extreme), origin):
            self._note(literal.putting({t: extreme.at(x)}), origin)
            return True
        # Where the inequality leaves no room, the goal's does.
        slacks = [own.value for own, (role, *_) in self.literals.items() if role == Role.GOAL and own.strict]
        small = [x for x in literal.parts if x.op == "var" and sign(x) == 2 and not is_whole(x)]
        for slack in [*slacks[: 2 * self.plan.sums], *small[: origin.role == Role.GOAL or self.plan.sums]] * (
            origin.role > Role.LAW
        ):
            if x := self._witness(witnesses.within(extreme, b.div(slack, 16)), origin):
                self._note(literal.putting({t: extreme.at(x)}), origin._replace(role=Role.GIVEN))
        return False

    def _at_members(self, literal: Literal, origin: Origin) -> None:
        """Carry the goal on from a supremum to its values, where those have means or suprema of their own."""
        for t in literal.parts:
            for value in self._values_of.get(t, ())[:4]:
                is_low = witnesses.direction(literal.value, t) * (-1 if t.op == "inf" else 1) < 0
                if is_low and is_deep(value if t.op != "norm" else normal(value)):
                    self._note(literal.putting({t: value}), origin)

    def _groupings(self, literal: Literal, origin: Origin) -> list[dict[Term, Term]]:
        """The ways to take means at one point. Of several, those that no finite model rules out."""
        options = [list(witnesses.groupings(literal, law)) for law in witnesses.laws_of(literal)]
        everything = [forms for own in options for forms in own]

        def is_hopeful(forms: dict[Term, Term]) -> bool:
            x = local("x", next(iter(forms.values())).domain, literal.value)
            return not self.is_hopeless(literal.putting({t: form.at(x) for t, form in forms.items()}).claim)

        is_tested = everything[1:] and origin.role == Role.GOAL and not self.plan.wide
        hopeful = (
            list(itertools.islice(filter(is_hopeful, everything), 1 + self.plan.level)) if is_tested else []
        )
        return hopeful or [forms for own in options[: 1 + self.plan.level] for forms in own]

    def _open_means(self, literal: Literal, origin: Origin) -> None:
        for forms in self._groupings(literal, origin):
            weights, is_linear = witnesses.slopes(literal, list(forms))
            vanishing = [*self._vanishing, *(t for t in forms.values() if not is_linear and sign(t) == 1)]
            x = self._witness(witnesses.reaching(weights, forms, vanishing), origin) if weights else None
            if x is not None and is_linear:
                self._note(literal.putting({t: form.at(x) for t, form in forms.items()}), origin)
            elif x is not None:
                steps = (b.mul(c, b.sub(forms[t].at(x), t)) for t, c in weights.items())
                frozen = literal.frozen.union(forms, *map(witnesses.outermost, weights.values()))
                self._note(Literal(b.add(literal.value, *steps), literal.strict, frozen), origin)
        plain = literal._replace(value=normal(literal.value))
        is_hidden = any(t.op in ("dot", "norm") for t in literal.parts) or bool(self.pool.conditionals)
        if (self.plan.level or is_hidden) and not literal.frozen and set(plain.parts) != set(literal.parts):
            self._note(plain, origin.later(not is_hidden))

    def _combine(self) -> None:
        if not self.plan.sums:
            return
        rows = [
            (literal, origin)
            for literal, origin in self._ranked()
            if origin.generation <= 1 and not literal.frozen
        ]
        goals = [row for row in rows if row[1].role == Role.GOAL and row[1].is_sum <= self.plan.pairs]
        others = [own for own, origin in rows if origin.role == Role.GIVEN or (origin.role < self.plan.pairs)]
        for (goal, origin), other in itertools.product(goals[:6], others[:8]):
            if self._once("sum", goal, other) and not self.is_full:
                for total in witnesses.sums(goal, other):
                    if any(t.op in ("mean", "sum") for t in total.parts):
                        self._note(total, Origin(Role.GOAL, origin.generation + 1, is_sum=True))
        for first, second in itertools.permutations(self.pool.having("mean", 0)[:8], 2):
            is_apt = first.domain == second.domain and normal(first) != normal(second) and not self.is_full
            if is_apt and self._once("pair", normal(first), normal(second)):
                for excess in witnesses.by_markov(self.scope, first, second, self.plan.pairs):
                    self._note(Literal(excess, True), Origin(Role.GOAL, 2, True))

    def _instantiate(self) -> None:
        for claim, origin in list(self.universals.items()):
            if self.is_full or not self._once("round", claim, len(self.pool.generation)):
                continue
            for law in (t.domain for t in self.pool.having("mean", 0) if origin.role > Role.LAW):
                if (
                    (self.plan.level or is_diffuse(claim.domain))
                    and claim.domain in (law, carrier(law))
                    and self._once("mean", claim, law)
                ):
                    for mean in instances.integrated(claim, law):
                        self.add(mean, origin.later())
                        for t in mean.claim.args:
                            for lemma in (own for m in poly(t) for u, _ in m for own in ranges.collapsed(u)):
                                self.add(lemma, Origin(Role.LAW, origin.generation + 1))
            for lemma in witnesses.against(claim) if origin.role == Role.GOAL else ():
                self._witness(lemma, origin)
            pattern = instances.opened_up(claim)
            is_dual = self._bounds.get(claim, claim).op == "norm" and not self.plan.wide
            found = [] if is_dual else pattern.matches(self.pool, self.plan.generations - 1)
            is_shown = any(not m.open for m in found)
            if not is_shown or self.plan.level or self.values or sort_of(pattern.variables[0]) != "number":
                found.append(Match.of(pattern.variables))
            found += pattern.at_extremes(found[:4]) if self.plan.level and origin.role == Role.GIVEN else ()
            plain = partial(self._values, is_shown=is_shown, role=origin.role)
            fallback = partial(self._in_a_ball) if is_dual else plain
            options = (values for m in found for values in pattern.completed(m, fallback))
            for values in itertools.islice(options, instances.MOST_MATCHES):
                if self.is_full or not self._once("instance", claim, *map(normal, values)):
                    continue
                is_numeric = any(sort_of(t) == "number" and t.op != "var" for t in values)
                latest = max(origin.generation, *(self.pool.generation.get(t, 0) for t in values))
                if (case := instances.instance(claim, values)) is not None:
                    self.state(case, Origin(origin.role, latest + (is_numeric and origin.role < Role.GOAL)))
                    if own := self._bounds.get(claim):
                        sides = case.claim.args
                        self._values_of.setdefault(own, []).append(sides[sides[0] == own])

    def _in_a_ball(self, x: Term, domain: Term, body: Term) -> list[Term]:
        found = instances.members(x, domain, self.pool, self.plan.generations)
        return [*self.values, *(t for t in found if space_of(t.args[-1] if t.op == "scale" else t) == domain)]

    def _values(self, x: Term, domain: Term, body: Term, is_shown: bool, role: Role) -> Iterator[Term]:
        """Values for a variable that no pattern shows."""
        yield from (t for t in self.values if sort_of(t) == sort_of(x))
        found, members = instances.members(x, domain, self.pool, self.plan.generations), carrier(domain)
        if members.op == "ball" and members.data == 2 and role == Role.GOAL:
            yield from instances.on_the_sphere(members, found)
        yield from [t for t in found if self.plan.pairs or not instances.is_nested(x, t, body)][:8]
        if (
            self.plan.level
            and role == Role.GIVEN
            and b.is_vector_space(domain)
            and instances.is_form(x, body)
        ):
            yield from instances.polarized(x, self.pool)
        if members.op == "interval" and not is_diffuse(domain):
            if any(t.op == "pow" and t.args[1] == x for t in subterms(body)):
                yield from instances.exponents(self.pool)
            tight = list(instances.critical(x, body))
            yield from tight
            # To send a slack to zero, take less of it than would make the claim tight.
            yield from (b.div(t, 2) for t in tight if members.data[0] and members.args[0] == b.ZERO)
            if self.plan.wide or (not is_shown and (self.plan.level or role == Role.GOAL)):
                plain = (t for op in ("var", "mean") for t in self.pool.having(op, 0))
                yield from itertools.islice((t for t in plain if sort_of(t) == "number"), 5)
                yield from (b.ZERO, b.ONE, b.HALF, *(end for end in members.args if end.op != "infinity"))
        elif is_diffuse(domain) and (found or is_shown):
            return
        elif members.op == "indices":
            yield from (b.ONE, members.args[0]) if not found and not is_shown else ()
        elif (
            not found
            and not is_shown
            and self._once("any", domain)
            and (w := self._variable(x.name, domain, domain))
        ):
            self.witnesses[domain] = Witness(w, None)
            yield w

    def _atoms(self) -> None:
        for t, generation in list(self.pool.generation.items()):
            is_wanted = t.op in READINGS or (generation < self.plan.generations and not self.is_full)
            if is_wanted and self._once("atom", t):
                for lemma in atoms.about(self.scope, t, self.plan.level, generation):
                    is_definition = (
                        t.op in ("growth", "sensitivity", "total_variation") and lemma.claim.op == "eq"
                    )
                    role = Role(t.op == "var" or lemma.claim.op == "forall")
                    self.add(lemma, Origin(role, generation + 1), look_inside=not is_definition)
            if generation <= 1 and not self.is_full and self._once("estimate", t):
                for lemma in atoms.by_hypotheses(self.given, t):
                    self.add(lemma, Origin(Role.LAW, generation), look_inside=False)
                    self.pool.add(lemma.claim, generation)
            if self.source and t.op in COUNTS and generation <= 1 and self._once("source", t):
                for lemma in self.source(self.scope, b.le(t, 0)):
                    self.add(lemma, Origin(Role.GIVEN, generation + 1))
        for lemma in atoms.between(self.scope, self.pool, self.plan.generations - 1, self._once):
            if not self.is_full:
                self.add(lemma, Origin(Role.LAW, 1))

    def _apply_laws(self) -> None:
        for law in self.laws:
            heads = law.heads or (self.pool.by_op if law.premise.named else ())
            if not self._once(law, *(len(self.pool.by_op.get(op, ())) for op in heads)):
                continue
            for values, generation in law.found_in(self.scope, self.pool, self.plan.generations - 1):
                if not self.is_full and self._once(law.premise, *map(normal, values.values())):
                    hopes = law.premise.named or self._is_hopeful(law, values)
                    lemma = law.at(self.scope, values, hopes=hopes)
                    self.add(
                        lemma, Origin(Role(not law.heads), generation + 1), hopes or not law.demands(values)
                    )
                    if lemma is not None and not generation:
                        self._by_equation(lemma.claim.args[1] if lemma.claim.op == "implies" else lemma.claim)

    def _is_hopeful(self, law: Law, values: dict[Term, Term]) -> bool:
        """Whether to take for granted what a law asks, or a premise that only its conclusion suggests."""
        is_plain = all(is_parametric(t) for x, t in values.items() if is_parametric(x))
        if not law.heads and not (self.plan.level and is_plain):
            return False
        demands = [t for t in law.demands(values) if t.free <= self.scope.variables]
        if not self.pool.conditionals and any(u.op == "rest" for t in demands for u in subterms(t)):
            return False
        return not any(self.is_hopeless(negated(t)) for t in demands if not law.heads or t.op == "forall")

    def _by_equation(self, claim: Term) -> None:
        """Carry the goal on with a law's value for one of its means, inner products or norms."""
        if claim.op == "eq" and claim.args[0].op in ("mean", "dot", "norm") and is_deep(claim.args[1]):
            for literal, origin in list(self.literals.items()):
                same = [
                    t
                    for t in literal.parts
                    if origin.role == Role.GOAL and normal(t) == normal(claim.args[0])
                ]
                if same and not origin.is_sum:
                    self._note(literal.putting({same[0]: claim.args[1]}), origin._replace(is_sum=True))


def _is_favoured(scope: Scope, law: Law, plan: Plan) -> bool:
    """A law that writes vectors out in coordinates comes a plan sooner where the claims read some."""
    if not plan.level or law.level != plan.level + 1 or "basis" not in kinds_in(law.pattern.body):
        return False
    return any("basis" in kinds_in(known.claim) for known in hypotheses(scope))
