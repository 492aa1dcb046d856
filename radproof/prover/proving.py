"""Prove one sequent: by the core, or else by a search over premises, which also finds constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from radproof.kernel import Fact, Refused, Scope, Theorem
from radproof.kernel.means import Unsupported
from radproof.kernel.scope import by_cases, discharge
from radproof.kernel.theorem import conclude, enter
from radproof.prover import unknowns
from radproof.prover.account import Account
from radproof.prover.core.laws import Law
from radproof.prover.core.proving import PLANS, Core, looks_false
from radproof.prover.core.saturation import Plan
from radproof.prover.forms import chance_form, is_scalar
from radproof.prover.goals import Goal, Replay
from radproof.prover.guiding import Guidance, stated
from radproof.prover.known import FULL, NORMAL, restate
from radproof.prover.outcome import Step
from radproof.prover.premise import Inapplicable, Premise
from radproof.prover.premises.applying import Applier
from radproof.prover.search import Node, Search
from radproof.prover.settle import closed, laws_in
from radproof.terms import Sequent, Term, build as b, subterms

# The most steps that a search over premises takes.
BY_STEPS, AUTO_STEPS = 400, 1200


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
    stuck_at: Term | None = None
    limit_hit: int = 0
    applied: set[Premise] = field(default_factory=set)

    def run(self, quickly: bool = False) -> Proof | None:
        """Earlier lines are only ever added, so a proof that does without them is still found."""
        claim, has_lines = self.sequent.unfolded.claim, bool(self.guidance.lines)
        if self.sequent.unknowns:
            return self._searched(True) or (self._searched(False) if has_lines else None)
        if is_scalar(claim) and (found := closed(self.scope, claim, (), FULL, 0)):
            return Proof(conclude(self.sequent, self.scope, found.fact), self.scope, found.fact, {}, [])
        draws = bool(self.guidance.premises) and any(chance_form(t) for t in subterms(claim) if not t.loose)
        stages: list[Callable[[bool], Proof | None]] = [lambda lines: self._by_core(PLANS[:1], lines)]
        stages += [lambda lines: self._by_core(PLANS[1:2], lines)]
        stages.insert(2 - draws, self._searched)
        stages += [lambda lines: self._by_core(PLANS[1:2], lines, True)] * self.guidance.is_auto
        stages += [lambda lines: self._by_core(PLANS[2:], lines)]
        for stage in stages[: 3 if quickly else None]:
            for lines in (True, False) if has_lines else (False,):
                if proof := stage(lines):
                    return proof
        return None

    def _assuming(self, scope: Scope, claim: Term, lines: bool) -> tuple[Goal, Callable[[Fact], Fact]]:
        """The goal in a scope that assumes the lines and the instances asked for, and how to leave that."""
        if claim.op == "implies" and self.guidance.instances:
            supposed = scope.assume(claim.args[0])[0]
            goal, leave = self._assuming(supposed, claim.args[1], lines)
            return goal, lambda fact: discharge(supposed, leave(fact))
        facts = stated(scope, self.guidance, lines, self.obstacles)
        if not facts:
            return Goal(scope, claim), lambda fact: fact
        inner = scope.assume(b.conjunction(*(fact.claim for fact in facts)))[0]
        return Goal(inner, claim), lambda fact: restate(scope, fact.claim, *facts, discharge(inner, fact))

    def _by_core(self, plans: Sequence[Plan], lines: bool, library: bool = False) -> Proof | None:
        claim, guidance = self.sequent.unfolded.claim, self.guidance
        if plans[0] != PLANS[0] and self.is_false:
            return None
        goal, leave = self._assuming(self.scope, claim, lines)
        named = [premise for premise in guidance.premises if premise.named]
        usable = guidance.premises if library else named
        source = Applier(goal, usable).lemmas if usable else None
        laws = [*map(Law, guidance.premises), *guidance.laws, *laws_in(goal.scope)]
        core = Core(laws, plans, source, NORMAL if plans[0] == PLANS[0] else FULL, values=guidance.values)
        fact = core.prove(goal.scope, goal.claim)
        if fact is None:
            self.obstacles += (pair for pair in core.refusals if pair[0] is not None)
            self.stuck_at, self.applied = core.stuck_at, self.applied | core.applied
            return None
        fact = leave(fact)
        return Proof(conclude(self.sequent, self.scope, fact), self.scope, fact, {}, core.remarks)

    @property
    def is_false(self) -> bool:
        return looks_false(self.scope, self.sequent.unfolded.claim)

    def _searched(self, lines: bool) -> Proof | None:
        steps = AUTO_STEPS if self.guidance.is_auto else BY_STEPS
        root = self._assuming(self.scope, self.sequent.unfolded.claim, lines)[0]
        search, best = Search(root, self.guidance.premises, dict(self.sequent.unknowns), steps), None
        self.search = self.search or search
        for node in search:
            constants: dict[Term, Term] | None = {}
            if self.sequent.unknowns:
                goals = search.deferred(node)
                search.spent += 3
                if best is not None and not unknowns.may_improve(goals, best.constants):
                    continue
                constants = unknowns.solve(goals, dict(self.sequent.unknowns))
                if constants is None or (
                    best is not None and unknowns.are_equal(root, constants, best.constants)
                ):
                    continue
            proof = self._replayed(search, node, constants or {}, lines)
            if proof is not None and not constants:
                self.search = search
                return proof
            if proof is not None:
                if best is None:
                    # Look on for a sharper constant, for about as long again.
                    search.steps = min(search.steps, int(2 * search.effort) + steps // 10)
                    search.full_efforts = 0
                best, self.search = proof, search
        self.limit_hit = steps if search.effort >= steps else self.limit_hit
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
            goal, leave = self._assuming(scope, solved.unfolded.claim, lines)
            each = (*(use.needs for use in node.uses), *(move.needs for move in node.moves))
            needs = b.conjunction(*dict.fromkeys(c for own in each for c in own))
            fact = leave(replay.next(goal.scope) if needs == b.TRUE else _in_two_cases(goal, needs, replay))
            return Proof(conclude(solved, scope, fact), scope, fact, constants, replay.steps, node)
        except Inapplicable as refusal:
            search.banned.add(refusal.instance.key)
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
