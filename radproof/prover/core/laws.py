"""A statement as a source of lemmas: it is instantiated wherever its triggers occur."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.defined import is_finite
from radproof.kernel.evident import is_parametric
from radproof.kernel.normal import normal
from radproof.kernel.scope import discharge, restate
from radproof.prover.core import closed_forms
from radproof.prover.core.instances import MOST_MATCHES, Pattern, Pool, joined
from radproof.prover.core.patterns import Match, match
from radproof.prover.core.witnesses import is_deep
from radproof.prover.forms import conjuncts, has_chance, is_scalar, marks
from radproof.prover.known import around
from radproof.prover.lemmas import Auxiliary, all_conditions, membership
from radproof.prover.premise import Premise
from radproof.prover.ranges import objects, span
from radproof.terms import Term, build as b, space_of, substitute, unfold

Values = dict[Term, Term]
DEMANDED = ("forall", "lipschitz", *b.TAIL_PROPERTIES)


def with_ranges(scope: Scope, m: Match) -> Match:
    """Give the open ends of each map's range the least and greatest values of the function found for it."""
    for x, value in m.values.items():
        ends = x.domain.args[1].args if x.domain.op == "maps" and x.domain.args[1].op == "interval" else ()
        if x not in m.open and not m.open.isdisjoint(ends) and value.free <= scope.variables:
            with suppress(Refused):
                inner, point = around(scope, value).fix("x", space_of(value).args[0])
                for end, own in zip(ends, span(inner, b.app(value, point), objects(inner)), strict=True):
                    m = m.binding(end, own) if end in m.open and own else m
    return m


class Law:
    """Its `trigger` is some terms that must all occur. With none, the statement's own terms serve."""

    def __init__(self, premise: Premise, trigger: Sequence[Term] = (), level: int = 0) -> None:
        self.premise, self._trigger, self.level = premise, trigger, level
        self.heads = {unfold(t).op for t in trigger}

    @cached_property
    def pattern(self) -> Pattern:
        metas = self.premise.metas
        claim = substitute(self.premise.sequent.unfolded.claim, metas)
        given = b.conjunction(*self.premise.given)
        return Pattern(tuple(metas.values()), claim if given == b.TRUE else b.implies(given, claim))

    @cached_property
    def triggers(self) -> list[list[Term]]:
        written = [substitute(unfold(t), self.premise.metas) for t in self._trigger]
        plain = list(map(normal, written))
        return [written] + [plain] * (plain != written and all(t.op not in ("add", "mul") for t in plain))

    @cached_property
    def _conclusions(self) -> list[tuple[tuple[Term, ...], Term]]:
        return list(_conclusions(self.pattern.body))

    def found_in(self, scope: Scope, pool: Pool, oldest: int) -> Iterator[tuple[Values, int]]:
        """Values for its variables, each with the latest generation of the terms that showed them."""
        if not self.heads:
            for values in self._unprompted(scope, pool, oldest):
                yield dict(zip(self.pattern.variables, values, strict=True)), 0
        elif self.heads <= pool.by_op.keys():
            for trigger in self.triggers:
                found = joined(Match.of(self.pattern.variables), trigger, pool, oldest)
                ranged = ((self._with_limit(with_ranges(scope, m)), generation) for m, generation in found)
                whole = ((m.values, generation) for m, generation in ranged if not m.open)
                yield from sorted(itertools.islice(whole, 4 * MOST_MATCHES), key=lambda pair: pair[1])[
                    :MOST_MATCHES
                ]

    def _with_limit(self, m: Match) -> Match:
        """A bound on a series or an integral that nothing shows is its likely value."""
        for _, claim in self._conclusions if m.open else ():
            if claim.op == "le" and claim.args[1] in m.open and not m.is_open(claim.args[0]):
                value = closed_forms.limit(m.put(claim.args[0]))
                m = m.binding(claim.args[1], value) if value else m
        return m

    def _unprompted(self, scope: Scope, pool: Pool, oldest: int) -> Iterator[list[Term]]:
        """A variable that no term shows is the goal's variable of that name."""
        named = {x.name: x for x in scope.variables if x.kind != "fixed"}

        def namesake(x: Term, domain: Term, body: Term) -> list[Term]:
            own = named.get(x.name)
            fits = own is not None and (own.domain == domain or (is_parametric(own) and is_parametric(x)))
            return [own] if own and fits else []

        pattern, found = self.pattern, list(self._saying_the_goal(pool))
        if self.premise.named:
            found += [Match.of(pattern.variables), *pattern.matches(pool, oldest)[:8]]
        for m in found:
            yield from pattern.completed(with_ranges(scope, m), namesake)

    def _saying_the_goal(self, pool: Pool) -> Iterator[Match]:
        """Values at which a conclusion is the goal as written, and the hypotheses are some that are there."""
        for (supposed, conclusion), goal in itertools.product(self._conclusions, pool.goals):
            if not (self.premise.named or _is_like(conclusion, goal)):
                continue
            found = []
            for m in itertools.islice(match(Match.of(self.pattern.variables), conclusion, goal), 16):
                absent = 0
                for t in supposed:
                    there = next(joined(m, [t], pool, 0), None)
                    m, absent = there[0] if there else m, absent + (there is None)
                is_contrived = self.premise.is_step or any(
                    is_parametric(x) and x not in m.open and is_deep(t) for x, t in m.values.items()
                )
                if self.premise.named or not (is_contrived and any(_is_absent(m, t, pool) for t in supposed)):
                    found.append((absent, m))
            yield from (m for _, m in sorted(found, key=lambda pair: pair[0])[:2])

    def demands(self, values: Values) -> list[Term]:
        """The hypotheses that an instance takes to hold."""
        given = (unfold(substitute(t, values)) for t in self.premise.given)
        return [t for t in given if t.op in DEMANDED]

    def at(
        self, scope: Scope, values: Values, existence: bool = False, hopes: bool = True
    ) -> Auxiliary | None:
        """With `existence`, the lemma says only what the instance shows to exist.

        Without `hopes`, no hypothesis is taken to hold.
        """
        counts = (substitute(t, values) for t in self.premise.counts if t.op == "card")
        if not all(is_finite(scope, t.args[0]) for t in counts):
            return None
        guards = list(all_conditions(values.values()))
        for x, value in values.items():
            if x.domain.op in ("interval", "indices", "finite", "ball"):
                if (inside := membership(value, substitute(x.domain, values))) is None:
                    return None
                guards += inside
        premise = self.premise
        given = [unfold(substitute(t, values)) for t in premise.given]
        # A hypothesis with a quantifier is taken to hold, and is proved only if the lemma is needed.
        seen = {unfold(substitute(t, values)) for t in self.triggers[0]}
        tested = b.conjunction(*(t for t in given if t.op not in DEMANDED or t in seen or not hopes))
        claim = unfold(substitute(substitute(premise.sequent.unfolded.claim, premise.metas), values))
        if existence:
            claim = b.conjunction(*(unfold(substitute(t, values)) for t in premise.existing))
        if normal(tested) == b.FALSE:
            return None

        def prove(outer: Scope) -> Fact:
            inner = outer.assume(tested)[0] if tested != b.TRUE else outer
            fact = restate(inner, claim, [premise.applied(inner, values)])
            return fact if inner is outer else discharge(inner, fact)

        shown = substitute(substitute(premise.sequent.claim, premise.metas), values)
        return Auxiliary(
            claim if tested == b.TRUE else b.implies(tested, claim),
            prove,
            tuple(dict.fromkeys(guards)),
            lambda: premise.remark(shown, values),
            premise,
            premise.law is not None and is_scalar(self.pattern.body),
        )


def _is_like(conclusion: Term, goal: Term) -> bool:
    """Whether the goal has what no values would take out of the conclusion."""
    is_marked = marks(conclusion) - {"log", "exp", "max"} <= marks(goal) | marks(normal(goal))
    return is_marked and has_chance(conclusion) == has_chance(goal)


def _is_absent(m: Match, hypothesis: Term, pool: Pool) -> bool:
    return not is_scalar(hypothesis) and not any(joined(m, [hypothesis], pool, 0))


def _conclusions(claim: Term, supposed: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    for part in conjuncts(claim):
        if part.op == "implies":
            yield from _conclusions(part.args[1], (*supposed, *conjuncts(part.args[0])))
        else:
            yield supposed, part
