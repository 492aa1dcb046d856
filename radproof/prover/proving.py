"""Prove one sequent: by the core, or else by a search over premises, which also finds constants."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, NamedTuple

from radproof.kernel import Fact, Refused, Scope, Theorem
from radproof.kernel.means import Unsupported
from radproof.kernel.scope import algebra, by_cases, discharge
from radproof.kernel.theorem import conclude, enter
from radproof.prover import chaining, effort, induction, unknowns
from radproof.prover.account import Account
from radproof.prover.core.chains.proving import Chains
from radproof.prover.core.laws import Law
from radproof.prover.core.proving import PLANS, Core
from radproof.prover.core.saturation import Plan
from radproof.prover.forms import has_chance, has_tail_property, is_scalar
from radproof.prover.goals import Goal, Node, Replay
from radproof.prover.guiding import Guidance, instances_as_facts, lines_as_facts
from radproof.prover.known import FULL, NORMAL, restate
from radproof.prover.outcome import Step
from radproof.prover.premise import Inapplicable, Premise
from radproof.prover.premises.applying import Applier
from radproof.prover.screening import looks_false
from radproof.prover.search import Search
from radproof.prover.settle import closed, laws_in
from radproof.terms import Sequent, Term, build as b, existence, subterms

# The most steps that a search over premises takes.
BY_STEPS, AUTO_STEPS = 300, 800
FIRST_SHARE = 0.25  # of those, before the core has its next turn
GLANCE = 0.05  # and before its first, where a premise on a chance is named
MOST_BOUNDS = 4  # premises that may show one term to exist


Leave = Callable[[Fact], Fact]


class _Absent(Exception):
    """Some term of the claim is not shown to exist."""


class Proof(NamedTuple):
    theorem: Theorem
    scope: Scope
    fact: Fact
    constants: dict[Term, Term]
    steps: list[Step]
    node: Node | None = None


@dataclass
class Prover:
    """Its last fields say what went wrong, and which premises the core had a use for."""

    sequent: Sequent
    scope: Scope
    guidance: Guidance
    obstacles: list[tuple[Premise | None, Refused]] = field(default_factory=list)
    search: Search | None = None
    searches: dict[bool, Search] = field(default_factory=dict)  # with the lines, and without
    stuck_at: Term | None = None
    limit_hit: str = ""
    applied: set[Premise] = field(default_factory=set)

    def run(self, quickly: bool = False) -> Proof | None:
        """Earlier lines are only ever added, so a proof that does without them is still found."""
        claim, has_lines = self.sequent.unfolded.claim, bool(self.guidance.lines)
        if self.sequent.unknowns:
            with suppress(_Absent):
                proof = self._searched(True) or (self._searched(False) if has_lines else None)
                return proof or self._by_trial()
            return None
        if is_scalar(claim) and not self.sequent.duties and (found := closed(self.scope, claim, (), FULL, 0)):
            return Proof(conclude(self.sequent, self.scope, found.fact), self.scope, found.fact, {}, [])
        is_supplied = self.guidance.premises or any(map(has_chance, self.sequent.unfolded.given))
        draws = bool(is_supplied) and has_chance(claim)
        # The core is slow on a uniform bound, and it is the premises that give one.
        has_premises = self.guidance.is_auto or any(premise.named for premise in self.guidance.premises)
        is_uniform = draws and has_premises and not has_lines and any(t.op == "sup" for t in subterms(claim))
        stages: list[Callable[[bool], Proof | None]] = [lambda lines: self._by_core(PLANS[:1], lines)]
        stages += [lambda lines: self._by_core(PLANS[1:2], lines)]
        stages.insert(2 - draws, partial(self._searched, share=FIRST_SHARE * (1 + is_uniform)))
        later = [lambda lines: self._by_core(PLANS[1:2], lines, True)] * self.guidance.is_auto
        stages += [self._searched, *later] if draws else [*later, self._searched]
        stages += [lambda lines: self._by_core(PLANS[2:], lines)] * (not is_uniform)
        stages = stages[: 3 if quickly else None]
        if draws and not has_lines and any(premise.named for premise in self.guidance.premises):
            stages.insert(0, partial(self._searched, share=GLANCE))
        is_stepwise = any(t.op in ("iterate", "prod") for t in subterms(claim))
        is_stepwise |= bool(induction.recurring(self.scope, claim))
        stages.insert(
            0 if self.guidance.is_induction else 1 if is_stepwise else len(stages) - 2,
            self._by_induction,
        )
        if has_tail_property(claim):
            stages.insert(has_lines, self._by_inference)
        tries = (True,) if has_lines and self.sequent.duties else (True, False) if has_lines else (False,)
        for stage in stages:
            for lines in tries:
                with suppress(_Absent):
                    if proof := stage(lines):
                        return proof
                if effort.is_spent(self.scope):
                    self.limit_hit = self.limit_hit or f"{effort.ALLOWANCE:,} lemmas tried in vain"
                    return None
        return None

    def _by_trial(self) -> Proof | None:
        """The least of some round values of a sole unknown at which the claim is proved, by bisection."""
        if self.sequent.unknowns[1:]:
            return None
        x, best = self.sequent.unknowns[0][0], None
        low, high, k = 0, len(unknowns.ROUND_VALUES), len(unknowns.ROUND_VALUES) - 1
        while low < high:
            solved, proof = self.sequent.solved({x.name: unknowns.ROUND_VALUES[k]}), None
            effort.renew(self.scope)
            with suppress(Refused, Unsupported):
                trial = Prover(solved, enter(solved, self.scope.setting.prover), self.guidance)
                proof = None if trial.is_false else trial.run(quickly=True)
            if proof is None:
                low = k + 1
            else:
                best, high = proof._replace(constants={x: unknowns.ROUND_VALUES[k]}, node=None), k
            k = (low + high) // 2
        return best

    def _given(self, scope: Scope, claim: Term, lines: bool) -> tuple[Goal, Leave]:
        """The goal in a scope that assumes the lines and the instances asked for, and how to leave that."""
        goal, ways_out = Goal(scope, claim), list[Leave]()

        def assume(facts: Sequence[Fact]) -> Goal:
            if not facts:
                return goal
            outer, inner = goal.scope, goal.scope.assume(b.conjunction(*(fact.claim for fact in facts)))[0]
            ways_out.append(lambda fact: restate(outer, fact.claim, *facts, discharge(inner, fact)))
            return Goal(inner, goal.claim)

        goal = assume(lines_as_facts(scope, self.guidance) if lines else ())
        while goal.claim.op == "implies" and self.guidance.instances:
            known = self._existing(goal.scope, goal.claim.args[0])
            goal = Goal(goal.scope.assume(goal.claim.args[0])[0], goal.claim.args[1])
            ways_out.append(partial(_discharged, goal.scope, known))
        goal = assume(instances_as_facts(goal.scope, self.guidance, self.obstacles))
        return goal, lambda fact: reduce(lambda own, leave: leave(own), reversed(ways_out), fact)

    def _assuming(self, scope: Scope, sequent: Sequent, lines: bool) -> tuple[Goal, Leave]:
        """The same, once all that the claim mentions is shown to exist. It leaves the guarded claim."""
        goal, leave = self._given(scope, sequent.unfolded.claim, lines)
        duties = b.conjunction(*existence(goal.claim))
        if duties == b.TRUE and not sequent.duties:
            return goal, leave
        known = self._existing(goal.scope, goal.claim)
        inner = goal.scope.assume(duties)[0]

        def with_duties(fact: Fact) -> Fact:
            both = b.conjunction(duties, goal.claim)
            whole = leave(restate(goal.scope, both, *known, discharge(inner, fact)))
            return algebra(scope, sequent.guarded.claim, [whole])

        return Goal(inner, goal.claim), with_duties

    def _existing(self, scope: Scope, claim: Term) -> list[Fact]:
        try:
            return [self._exists(scope, c) for c in existence(claim)]
        except Refused as refusal:
            self.obstacles.append((None, refusal))
            raise _Absent from None

    def _exists(self, scope: Scope, claim: Term) -> Fact:
        """A premise that bounds a term shows that it exists, too."""
        try:
            return scope.demand(scope.admit(claim), "it is not shown that {0}", claim)
        except Refused:
            if claim.op == "exists_absolutely" and claim.args[0].op == "sum":
                chains = Chains([*self.guidance.laws, *laws_in(scope)], looks_false)
                if fact := chaining.existence(chains, scope, self.sequent.unfolded.claim, claim):
                    return fact
            if claim.op != "exists_absolutely" or claim.args[0].op != "mean":
                raise
            chain, body = b.chain_of(claim.args[0])
            goal = Goal(scope, b.le(b.averaged(chain, body.args[0]), 0))
            premises = [premise for premise in self.guidance.premises if premise.existing]
            for instance in itertools.islice(Applier(goal, premises).bounding(goal), MOST_BOUNDS):
                with suppress(Refused, Unsupported):
                    instance.fact(scope, lambda t: t)
                    return scope.demand(claim, "it is not shown that {0}", claim)
            raise

    def _core(self, goal: Goal, plans: Sequence[Plan], library: bool = False) -> Core:
        guidance = self.guidance
        usable = guidance.premises if library else [premise for premise in guidance.premises if premise.named]
        source = Applier(goal, usable).lemmas if usable else None
        laws = [*map(Law, guidance.premises), *guidance.laws, *laws_in(goal.scope)]
        return Core(laws, plans, source, NORMAL if plans[0] == PLANS[0] else FULL, values=guidance.values)

    def _concluded(self, fact: Fact, steps: list[Step]) -> Proof:
        return Proof(conclude(self.sequent, self.scope, fact), self.scope, fact, {}, steps)

    def _by_core(self, plans: Sequence[Plan], lines: bool, library: bool = False) -> Proof | None:
        if plans[0] != PLANS[0] and self.is_false:
            return None
        goal, leave = self._assuming(self.scope, self.sequent, lines)
        core = self._core(goal, plans, library)
        fact = core.prove(goal.scope, goal.claim)
        if fact is None:
            self.obstacles += (pair for pair in core.refusals if pair[0] is not None)
            self.stuck_at, self.applied = core.stuck_at, self.applied | core.applied
            return None
        return self._concluded(leave(fact), core.remarks)

    def _by_inference(self, lines: bool) -> Proof | None:
        goal, leave = self._assuming(self.scope, self.sequent, lines)
        with suppress(Refused):
            fact = Applier(goal, self.guidance.premises).inference.prove(goal.scope, goal.claim)
            return self._concluded(leave(fact), [])
        return None

    def _by_induction(self, lines: bool) -> Proof | None:
        goal, leave = self._given(self.scope, self.sequent.unfolded.claim, lines)
        for whole, at in itertools.islice(
            induction.generalizations(goal.scope, goal.claim, not self.guidance.lines), 3
        ):
            core = self._core(goal, PLANS[:2])
            with suppress(Refused, Unsupported):
                if at is None or not self.is_false:
                    fact = induction.by_induction(goal.scope, whole, at, core.proved)
                    inner = goal.scope.assume(fact.claim)[0]
                    claim = b.conjunction(*existence(goal.claim), goal.claim)
                    parts = restate(goal.scope, claim, fact, discharge(inner, core.proved(inner, claim)))
                    steps = [Step("rule", "by induction"), *core.remarks]
                    return self._concluded(
                        algebra(self.scope, self.sequent.guarded.claim, [leave(parts)]), steps
                    )
        return None

    @property
    def is_false(self) -> bool:
        return looks_false(self.scope, self.sequent.unfolded.claim)

    def _searched(self, lines: bool, share: float = 1.0) -> Proof | None:
        """Go on with the search, until it has had this share of its steps."""
        steps, guidance = AUTO_STEPS if self.guidance.is_auto else BY_STEPS, self.guidance
        if lines not in self.searches:
            root = self._assuming(self.scope, self.sequent, lines)[0]
            self.searches[lines] = Search(
                root, guidance.premises, dict(self.sequent.unknowns), steps, guidance.laws
            )
        search, best = self.searches[lines], None
        self.search, root = self.search or search, search.root
        for node in search.until(share * steps):
            constants: dict[Term, Term] | None = {}
            if self.sequent.unknowns:
                goals = search.leaves.deferred(node)
                search.spent += 3
                if best is not None and not unknowns.may_improve(goals, best.constants):
                    continue
                constants = unknowns.solve(goals, dict(self.sequent.unknowns))
                if constants is None or search.leaves.fails_at(node, constants):
                    continue
                if best is not None and unknowns.are_equal(root, constants, best.constants):
                    continue
            proof = self._replayed(search, node, constants or {}, lines)
            if proof is not None and not constants:
                self.search = search
                return proof
            if proof is not None:
                if best is None:
                    # Look on for a sharper constant, for about as long again.
                    search.steps = min(search.steps, int(2 * search.effort) + steps // 10)
                    search.leaves.full_efforts = 0
                best, self.search = proof, search
        self.limit_hit = f"{steps} steps" if search.effort >= steps else self.limit_hit
        return best

    def _replayed(self, search: Search, node: Node, constants: dict[Term, Term], lines: bool) -> Proof | None:
        for premise in filter(None, dict.fromkeys(use.premise for use in node.uses)):
            if premise.theorem() is None:
                search.drop(premise)
                return None
        solved = self.sequent.solved({x.name: value for x, value in constants.items()})
        replay = Replay(node.moves, constants)
        try:
            scope = enter(solved, self.scope.setting.prover) if constants else self.scope
            goal, leave = self._assuming(scope, solved, lines)
            each = (*(use.needs for use in node.uses), *(move.needs for move in node.moves))
            needs = b.conjunction(*dict.fromkeys(c for own in each for c in own))
            fact = leave(replay.next(goal.scope) if needs == b.TRUE else _in_two_cases(goal, needs, replay))
            return Proof(conclude(solved, scope, fact), scope, fact, constants, replay.steps, node)
        except Inapplicable as refusal:
            search.ban(refusal.instance.key)
            self.obstacles.append((refusal.instance.premise, refusal))
        except Refused as refusal:
            self.obstacles.append((None, refusal))
        except Unsupported:
            pass
        search.spent += 5
        return None

    def account(self, proof: Proof) -> dict[str, Any]:
        """What a reader is told of a proof."""
        root = (
            self.search.root if self.search and proof.node else Goal(self.scope, self.sequent.unfolded.claim)
        )
        account = Account(self.sequent, root, proof.node or Node((), (), 0.0), proof.constants)
        return {
            "steps": account.steps(proof.steps),
            "split": account.split(),
            "reached": account.reached()[0],
        }


def _discharged(inner: Scope, known: Sequence[Fact], fact: Fact) -> Fact:
    """The scope's assumption implies the fact, and these hold outside it."""
    whole = discharge(inner, fact)
    both = b.conjunction(*(own.claim for own in known), whole.claim)
    return restate(whole.scope, both, *known, whole) if known else whole


def _in_two_cases(goal: Goal, needs: Term, replay: Replay) -> Fact:
    """The proof needs, say, a < b. Where a = b the claim must hold for plainer reasons."""
    scope, claim = goal.scope, goal.claim
    edge = scope.assume(b.negation(needs))[0]
    rest = edge.demand(claim, "the proof needs {0}, and the claim is not shown without it", needs)
    usual = scope.assume(needs)[0]
    replay.tell("rule", "the claim is immediate unless {0}", None, needs)
    return by_cases(
        scope,
        discharge(usual, restate(usual, claim, replay.next(usual))),
        discharge(edge, restate(edge, claim, rest)),
    )
