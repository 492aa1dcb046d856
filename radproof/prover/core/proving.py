"""From a claim to a fact: take the claim apart, saturate, and have the kernel replay what z3 needed."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import definition
from radproof.kernel.evident import POSITIVE, is_parametric, sign
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.scope import algebra, discharge, for_arithmetic, generalize, restate, restates
from radproof.kernel.solver import Encoding, Linear, by_cells
from radproof.prover.core import events
from radproof.prover.core.chains.bounds import arithmetic_steps
from radproof.prover.core.chains.proving import GREEDY, PASSES, Chains, Passes
from radproof.prover.core.chains.views import classes_in, geometry_in
from radproof.prover.core.laws import Law
from radproof.prover.core.products import products
from radproof.prover.core.saturation import DEFINED_CLAIMS, Origin, Plan, Role, Saturation, Source
from radproof.prover.core.witnesses import Literal
from radproof.prover.effort import is_spent, spend
from radproof.prover.forms import (
    CONNECTED,
    atoms,
    closed_parts,
    conjuncts,
    in_turn,
    is_existence,
    is_relation,
    is_scalar,
    negated,
    size,
)
from radproof.prover.known import NORMAL, arithmetic, hypotheses, split
from radproof.prover.lemmas import Auxiliary, all_conditions, conditions, elementary, guarded
from radproof.prover.outcome import Step
from radproof.prover.screening import looks_false
from radproof.terms import Term, build as b, replace, subterms, unfold

PLANS = (
    Plan(level=0, generations=1, lemmas=80),
    Plan(level=1, generations=2, lemmas=140, sums=True),
    Plan(level=2, generations=2, lemmas=220, sums=True, pairs=True),
    Plan(level=2, generations=3, lemmas=320, sums=True, wide=True),
)
ROUNDS, RETRIES, MOST_UNDECIDED = 12, 8, 6
MISFITS = 3  # A premise is given up once so many of its instances have failed their hypotheses.
# z3's steps for one question, by the plan's level.
STEPS, CURVED_STEPS = 1_000_000, (200_000, 500_000, 1_000_000)
# The scalar prover is asked about this many inequalities of the goal, with at most this many others.
ANALYSED, BESIDE = 4, 24
SMALL = 90  # A question of this size gets its full effort early.
# What the proofs that are being replayed deny. Their side conditions would only start those proofs over.
_denied: list[Term] = []
Made = TypeVar("Made")


@dataclass
class Core:
    """`remarks` collects what a reader is told of the proofs found."""

    laws: Sequence[Law]
    plans: Sequence[Plan] = PLANS
    source: Source | None = None
    effort: scalar.Effort = NORMAL
    facts: Sequence[Fact] = ()
    values: Sequence[Term] = ()  # to try in each universal claim
    remarks: list[Step] = field(default_factory=list)
    refusals: list[tuple[Any, Refused]] = field(default_factory=list)  # each with its premise
    applied: set[Any] = field(default_factory=set)  # the premises that had an instance
    stuck_at: Term | None = None
    taken_apart: list[Term] = field(default_factory=list)  # the universal claims

    def prove(self, scope: Scope, claim: Term) -> Fact | None:
        told = len(self.remarks)
        try:
            return self.proved(scope, claim)
        except (Refused, Unsupported):
            del self.remarks[told:]
            return None

    def proved(self, scope: Scope, claim: Term) -> Fact:
        return self._whole(scope, scope.admit_claim(claim))

    def context(self, scope: Scope, claim: Term) -> list[Term]:
        """What the hypotheses and the plainest laws say of a claim's quantities."""
        attempt = _Attempt(self, scope, b.FALSE, PLANS[0], Encoding())
        attempt.state.consider(negated(claim), Origin(Role.GOAL))
        for _ in range(3):
            attempt.state.round()
        found = (t if t.free <= scope.variables else normal(t) for t in attempt.conclusions(analytic=False))
        return attempt.certain([t for t in found if t.free <= scope.variables | claim.free])

    def _whole(self, scope: Scope, claim: Term) -> Fact:
        stated = [h for h in hypotheses(scope) if normal(h.claim) == normal(claim)][:1]
        if restates(claim, ()) or stated:
            return restate(scope, claim, [h.prove() for h in stated])
        if claim.op == "not" and claim.args[0].op in CONNECTED:
            return restate(scope, claim, [self._whole(scope, negated(claim.args[0]))])
        if is_existence(claim):
            return elementary(scope, claim)
        if claim.op == "and":
            return in_turn(scope, claim, self._whole)
        if claim.op == "implies":
            inner = scope.assume(claim.args[0])[0]
            return discharge(inner, self._whole(inner, claim.args[1]))
        if claim.op == "forall":
            self.taken_apart.append(claim)
            inner, x = scope.fix(claim.name, claim.domain)
            return generalize(inner, self._whole(inner, claim.at(x)))
        if claim.op in b.TAIL_PROPERTIES and (
            fact := _Attempt(self, scope, claim, PLANS[0], Encoding()).run()
        ):
            return fact
        if claim.op in DEFINED_CLAIMS:
            meaning = self._whole(scope, unfold(definition(claim)))
            return algebra(scope, claim, [meaning, rules.defining(scope, claim)])
        if claim.op == "eq" and is_relation(claim):
            sides = [self._whole(scope, b.le(*claim.args[::way])) for way in (1, -1)]
            return algebra(scope, claim, sides)
        if claim.op == "eq" and (choice := next(iter(closed_parts(normal(claim), "ite")), None)):
            return self._by_branches(scope, claim, choice)
        encoding, geometry, classes = Encoding(), 0, 0
        if claim.op in ("le", "lt") and not arithmetic_steps and not is_scalar(claim):
            geometry = geometry_in(claim) or 2 * any(geometry_in(own.claim) > 1 for own in hypotheses(scope))
            classes = classes_in(claim)
        if max(geometry, classes) > 1 and (fact := self._by_chain(scope, claim, GREEDY)):
            return fact
        for k, plan in enumerate(self.plans):
            if k == 1 and looks_false(scope, claim, tuple(self.facts)):
                break
            if fact := self._by_plan(scope, claim, plan, encoding):
                return fact
            passes = PASSES if geometry else GREEDY
            if (geometry or classes) and not k and (fact := self._by_chain(scope, claim, passes)):
                return fact
        self.stuck_at = claim
        raise Refused("{0} is not shown", claim, duty=claim, scope=scope)

    def _by_branches(self, scope: Scope, claim: Term, choice: Term) -> Fact:
        """Two points are equal if they are so in each branch of a choice, for z3 compares only numbers."""
        plain, (test, *options) = normal(claim), choice.args
        facts = [rules.branch(scope, b.indicator(plain), choice)]
        for case, option in zip((test, b.negation(test)), options, strict=True):
            facts.append(self._whole(scope, b.implies(case, replace(plain, {choice: option}))))
        return algebra(scope, claim, facts)

    def _by_plan(self, scope: Scope, claim: Term, plan: Plan, encoding: Encoding) -> Fact | None:
        """A failure is kept, unless it may be due to the proofs that are under way."""
        failed = vars(scope).setdefault("failed", set())
        is_plain = self.source is None and not _denied and not self.values
        key, refused = (
            (claim, plan, len(self.laws), *self.facts, min(self.effort, NORMAL)),
            len(self.refusals),
        )
        if is_plain and key in failed:
            return None
        fact = _Attempt(self, scope, claim, plan, encoding).run()
        if is_plain and fact is None and len(self.refusals) == refused and plan.level < 2:
            failed.add(key)
        return fact

    def _by_chain(self, scope: Scope, claim: Term, passes: Passes) -> Fact | None:
        chains = Chains(self.laws, looks_false)
        tried, key = vars(scope).setdefault("chains", set()), (claim, len(chains.links), passes)
        if key in tried or looks_false(scope, claim, tuple(self.facts)):
            return None
        tried.add(key)
        if fact := chains.inequality(scope, claim, passes):
            tried.remove(key)
            self.remarks += chains.remarks
        return fact


class _Attempt:
    def __init__(self, core: Core, scope: Scope, claim: Term, plan: Plan, encoding: Encoding) -> None:
        self.core, self.scope, self.claim, self.plan, self.encoding = core, scope, claim, plan, encoding
        self.denial, denied = scope.assume(negated(claim))
        self.state = Saturation(self.denial, plan, core.laws, core.source, core.values)
        self.state.state(_known(denied), Origin(Role.GOAL))
        given = [
            known
            for known in hypotheses(scope)
            if known.claim not in _denied and not is_existence(known.claim)
        ]
        for known in (*given, *(part for fact in core.facts for part in split(scope, fact))):
            self.state.state(Auxiliary(known.claim, lambda _, known=known: known.prove()), Origin(Role.GIVEN))  # type: ignore[misc]
        self.state.pool.goals = list(dict.fromkeys([claim, *core.taken_apart]))
        self.state.is_hopeless = lambda t: looks_false(scope, negated(t), tuple(core.facts))
        self.refused: set[Auxiliary] = set()
        self.linear = Linear(encoding)
        self.has_model = False  # even with the products
        self.multiples: dict[Term, Auxiliary] = {}

    def run(self) -> Fact | None:
        state, fact = self.state, None
        if is_spent(self.scope):
            return None
        for k in range(ROUNDS):
            if not state.round() and k and not self._pursue() and not self._relate_events():
                break
            if fact := self._decide() or (not k and self._by_own_quantities()):
                break
        fact = fact or self._decide(curved=True) or self._multiply() or self._analyse()
        self.core.applied |= {lemma.source for lemma in state.lemmas.values()}
        spend(self.scope, 0 if fact else len(state.lemmas) * (1 + self.plan.level))
        return fact

    def _by_own_quantities(self) -> Fact | None:
        """The premises may have given enough already, for a claim that is not linear."""
        if self.core.source is None or not _is_curved(self.claim):
            return None
        own = set(atoms(normal(self.claim)))
        far = {
            lemma
            for lemma in self.state.lemmas.values()
            if not all(t in own or is_parametric(t) for t in atoms(normal(lemma.claim)))
        }
        self.refused |= (far := far - self.refused)
        try:
            return self._decide(curved=True)
        finally:
            self.refused -= far

    def _pursue(self) -> bool:
        """Premises that can't hold beside the lemmas become goals."""
        failing = self.certain([negated(t) for t in self.state.premises])
        wanted = [t for t in self.state.premises if negated(t) in failing and not restates(negated(t), ())]
        for premise in wanted[:3]:
            self.state.pursue(premise)
        return bool(wanted)

    def _relate_events(self) -> bool:
        """Where events under one law can only occur in some patterns, relate their probabilities."""
        found = False
        for probabilities, indicators in self.state.events() if self.plan.level else ():
            tests = [self.encoding.claim(b.lt(0, t)) for t in indicators]
            known, patterns = list(self._named()), list[list[bool]]()
            while len(patterns) < 2 ** len(tests) and self.linear.solve(known, STEPS, tests).has_model:
                patterns.append(self.linear.holding(tests))
                same = (
                    b.lt(0, t) if truth else b.le(t, 0)
                    for t, truth in zip(indicators, patterns[-1], strict=True)
                )
                known.append(self.encoding.claim(b.negation(b.conjunction(*same))))
            for weights, most in events.relations(patterns):
                total = b.add(*(b.mul(c, t) for c, t in zip(weights, probabilities, strict=True) if c))
                self.state.consider(b.lt(most, total), Origin(Role.GOAL, 2, is_sum=True))
                found = True
        return found

    def _multiply(self) -> Fact | None:
        if self.has_model:
            return None
        goals = [literal.claim for literal, origin in self.state.literals.items() if origin.role == Role.GOAL]
        relations = [t for t in self.conclusions() if is_relation(t) and not restates(t, ())]
        try:
            for found in products(goals, relations):
                self.multiples |= {lemma.guarded: lemma for lemma in found}
                if found and (fact := self._decide()):
                    return fact
            return None
        finally:
            self.multiples = {}

    def _named(self) -> dict[str, Auxiliary]:
        found, failures = {}, Counter(source for source, _ in self.core.refusals if source is not None)
        for lemma in (self.state.lemmas | self.multiples).values():
            with suppress(OverflowError, Unsupported):
                if lemma not in self.refused and failures[lemma.source] < MISFITS:
                    found[self.encoding.claim(lemma.guarded)] = lemma
        return found

    def _decide(self, curved: bool = False) -> Fact | None:
        """If a lemma that z3 needs can't be proved after all, ask again without it."""
        for _ in range(RETRIES):
            lemmas = self._named()
            needed = self._by_cells(list(lemmas)) if curved else self.linear.solve(list(lemmas), STEPS).needed
            if needed is None:
                return None
            denied = conjuncts(negated(self.claim))
            _denied.extend(denied)
            try:
                return self._replay([lemmas[name] for name in needed])
            except _Unproved as failure:
                self.refused.add(failure.lemma)
                self.core.refusals.append((failure.lemma.source, failure.refusal))
            except Refused:
                if not self._without_a_member([lemmas[name] for name in needed]):
                    return None
            finally:
                del _denied[-len(denied) :]
        return None

    def _by_cells(self, names: list[str]) -> list[str] | None:
        """This procedure gives no core, so ever shorter runs of lemmas are left out to find one."""
        self.has_model = self.encoding.curved.keys().isdisjoint(self.encoding.reach(names))
        if self.has_model:
            return None
        needed, self.has_model = by_cells(self.encoding, names, CURVED_STEPS[self.plan.level])
        run, undecided = len(names), 0
        while needed and run > 1:
            run = (run + 1) // 2
            for end in range(len(needed), 0, -run):
                rest = needed[: max(end - run, 0)] + needed[end:]
                answer = by_cells(self.encoding, rest, CURVED_STEPS[1])
                needed, undecided = answer.needed or needed, undecided + (not any(answer))
                if undecided > MOST_UNDECIDED:
                    spend(self.scope, len(names) * MOST_UNDECIDED)
                    return needed if len(needed) <= BESIDE else None
        return needed

    def _without_a_member(self, lemmas: Sequence[Auxiliary]) -> bool:
        """If the contradiction needs a witness from an interval that may be empty, then it is empty."""
        for some, (x, chosen) in self.state.witnesses.items():
            is_bounded = x.domain.op == "interval" and all(end.op != "infinity" for end in x.domain.args)
            if chosen and is_bounded and any(x in lemma.guarded.free for lemma in lemmas):
                with suppress(Refused, _Unproved):
                    room = (b.lt if any(x.domain.data[:2]) else b.le)(*x.domain.args)
                    inhabited = self.denial.assume(room)[0]
                    empty = discharge(inhabited, self._contradiction(inhabited, lemmas))
                    inner, y = self.denial.fix(x.name, x.domain)
                    fails = algebra(inner, negated(some.at(y)), [empty, rules.declared(inner, y)])
                    self.refused |= {own for own in self.state.lemmas.values() if x in own.guarded.free}
                    for fact in (empty, generalize(inner, fails)):
                        self.state.add(_known(fact), Origin(Role.LAW, 9), False)
                    return True
        return False

    def _replay(self, lemmas: Sequence[Auxiliary]) -> Fact:
        fact = self._contradiction(self.denial, lemmas)
        return restate(self.scope, self.claim, [discharge(self.denial, fact)])

    def _contradiction(self, scope: Scope, lemmas: Sequence[Auxiliary]) -> Fact:
        mentioned = frozenset().union(*(lemma.guarded.free for lemma in lemmas))
        facts, undo = {}, []
        for witness in (w for w in self.state.witnesses.values() if w.variable in mentioned):
            x, chosen = witness.variable, witness.chosen
            scope = scope.fix(x.name, x.domain, x.data.label)[0]
            if chosen is not None and chosen in lemmas:
                scope, facts[chosen] = _or_blame(chosen, partial(scope.assume, chosen.guarded))
            undo.append(partial(rules.forget_witness if chosen in facts else rules.forget, scope))
        proved = [facts.get(lemma) or _or_blame(lemma, partial(guarded, scope, lemma)) for lemma in lemmas]
        fact = algebra(scope, b.FALSE, proved)
        for leave in reversed(undo):
            fact = leave(fact)
        self.core.remarks += (step for lemma in lemmas for step in lemma.told)
        return fact

    # ---- What z3 can't do with logarithms, exponentials and roots ----

    def _analyse(self) -> Fact | None:
        goals = [
            _plainest(literal) for literal, origin in self.state.literals.items() if origin.role == Role.GOAL
        ]
        goals = goals or [self.denial.assumption.claim]  # type: ignore[union-attr]
        certain = self.certain(self.conclusions(analytic=False))
        for goal in (*goals[:1], *goals[:0:-1])[:ANALYSED]:
            for k, close in enumerate(_neighbourhoods(goal, certain)):
                beside = list(dict.fromkeys((*conditions(goal), *_signs(goal), *close)))
                claim = b.implies(b.conjunction(*beside), negated(goal))
                is_worth_it = self.plan == PLANS[2] or (not k and self.plan.level and size(claim) <= SMALL)
                effort = self.core.effort if is_worth_it else min(self.core.effort, NORMAL)
                if self._is_open(claim) and scalar.prove((), for_arithmetic(claim), effort):
                    prove = partial(arithmetic, claim=claim, facts=(), effort=effort)
                    self.state.add(
                        Auxiliary(claim, prove, all_conditions([goal, *beside])), Origin(Role.LAW, 9), False
                    )
                    if fact := self._decide() or self._decide(curved=True):
                        return fact
                    break
        return None

    def _is_open(self, claim: Term) -> bool:
        """Whether z3 has left it undecided, and no sampled point fails it."""
        is_algebraic = all(
            t.op not in ("exp", "log", "floor", "binomial", "factorial")
            and (t.op != "pow" or (t.args[1].op == "num" and t.args[1].data.denominator <= 2))
            for t in subterms(for_arithmetic(claim))
        )
        if not _is_curved(claim) or (self.has_model and is_algebraic):
            return False
        return scalar.plausible((), for_arithmetic(claim))

    def conclusions(self, analytic: bool = True) -> list[Term]:
        lemmas = (lemma for lemma in self.state.lemmas.values() if analytic or not lemma.is_analytic)
        return list(dict.fromkeys(t for lemma in lemmas for t in _conclusions(lemma.claim)))

    def certain(self, claims: Sequence[Term]) -> list[Term]:
        """Those of the claims that follow from the lemmas: each model of the lemmas rules some out."""
        lemmas, left = self._named(), dict.fromkeys(claims)
        while left:
            doubt = self.encoding.claim(b.negation(b.conjunction(*left)))
            if not self.linear.solve([*lemmas, doubt], STEPS).has_model:
                break
            left = dict.fromkeys(
                itertools.compress(left, self.linear.holding(list(map(self.encoding.claim, left))))
            )
        return list(left)


def _known(fact: Fact) -> Auxiliary:
    return Auxiliary(fact.claim, lambda _: fact)


class _Unproved(Exception):
    def __init__(self, lemma: Auxiliary, refusal: Refused) -> None:
        self.lemma, self.refusal = lemma, refusal


def _or_blame(lemma: Auxiliary, step: Callable[[], Made]) -> Made:
    try:
        return step()
    except Refused as refusal:
        raise _Unproved(lemma, refusal) from None
    except Unsupported as cause:
        raise _Unproved(lemma, Refused(str(cause))) from None


def _plainest(literal: Literal) -> Term:
    """As written, unless some of its quantities cancel."""
    return min(
        literal.claim, literal._replace(value=normal(literal.value)).claim, key=lambda t: len(atoms(t))
    )


def _signs(claim: Term) -> Iterator[Term]:
    """The evident signs of its quantities, which z3 is told but the scalar prover is not."""
    quantities = (t for t in atoms(claim) if not is_parametric(t) and sign(t))
    return ((b.lt if sign(t) == POSITIVE else b.le)(0, t) for t in quantities)


def _conclusions(claim: Term) -> Iterator[Term]:
    for part in conjuncts(claim):
        if part.op == "implies":
            yield from _conclusions(part.args[1])
        elif part.op not in ("forall", "exists", "exists_absolutely", *DEFINED_CLAIMS):
            yield part


def _neighbourhoods(goal: Term, claims: Sequence[Term]) -> Iterator[list[Term]]:
    """The claims on the goal's own quantities, and then those that share one with these."""
    own = {t: {u for u in atoms(t) if not is_parametric(u) or u.kind == "fixed"} for t in (goal, *claims)}
    reached, count = own[goal], -1
    for _ in range(3):
        close = [t for t in claims if t.free and own[t] <= reached and normal(t) != normal(goal)]
        if count < len(close) <= BESIDE:
            yield close
            # The scalar prover may lose its way among several bounds on one quantity.
            bounds = [t for t in close if own[t] and _is_curved(t)]
            yield from (
                [u for u in close if u == t or u not in bounds] for t in bounds if 1 < len(bounds) <= 4
            )
        count = len(close)
        reached = reached.union(*(own[t] for t in claims if own[t] & reached))


def _is_curved(claim: Term) -> bool:
    return any(
        t.op in ("exp", "log", "pow", "mul", "floor", "binomial", "factorial") for t in subterms(claim)
    )
