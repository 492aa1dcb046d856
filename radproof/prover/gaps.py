"""What to tell the author of a proof that falls short."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from radproof import printing
from radproof.kernel import Fact, Refused
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.theorem import enter
from radproof.prover.account import Account
from radproof.prover.goals import Goal, Node
from radproof.prover.known import NORMAL
from radproof.prover.outcome import Attempt
from radproof.prover.premise import Premise
from radproof.prover.proving import Prover
from radproof.prover.settle import closed
from radproof.search import search
from radproof.terms import Sequent, Term

MOST_NODES, MOST_PROOFS, MOST_HINTS = 20, 3, 3
FALLS_SHORT = "the proof does not reach the claim"


def said(refusal: Refused) -> str:
    return refusal.cause.format(*map(printing.text, refusal.terms))


def report(prover: Prover) -> tuple[Attempt, Fact | None]:
    """The attempt, and the fact that says what it has `reached`."""
    near = [node for _, node in sorted(prover.search.near, key=lambda pair: pair[0])] if prover.search else []
    reasons = list(dict.fromkeys(_obstacles(prover, near[:1])))
    limits = [f"the search stopped at its limit of {prover.limit_hit}"] * bool(prover.limit_hit)
    message, *hints = [*(reasons or [FALLS_SHORT])[:MOST_HINTS], *limits]
    attempt = Attempt("gap", message, hints=tuple(hints), stuck_at=_furthest(prover, near))
    for reached, missing, fact in _reached(prover, near[:MOST_NODES]):
        given = prover.sequent.given
        is_false = missing is not None and search(Sequent(given, missing), effort="light").counterexample
        return replace(
            attempt, reached=reached, missing=missing, is_false=bool(is_false), stuck_at=None
        ), fact
    return attempt, None


def _account(prover: Prover, node: Node) -> Account:
    root = prover.search.root if prover.search else Goal(prover.scope, prover.sequent.unfolded.claim)
    return Account(prover.sequent, root, node, {})


def _reached(prover: Prover, near: list[Node]) -> Iterator[tuple[Term, Term | None, Fact]]:
    """A bound that the search's moves suggest is told only once it is proved."""
    tried: set[Term] = set()
    for node in near:
        with suppress(Refused, Unsupported):
            reached, missing = _account(prover, node).reached()
            if reached is None or missing is None or len(tried) == MOST_PROOFS or reached in tried:
                continue
            sequent = Sequent(prover.sequent.given, reached)
            if any(x.kind in ("share", "unknown") for x in reached.free):
                continue
            tried.add(reached)
            used = [premise for use in node.uses if (premise := use.premise)]
            guidance = replace(prover.guidance, premises=list(dict.fromkeys(used)), is_auto=False)
            if proof := Prover(sequent, enter(sequent, prover.scope.setting.prover), guidance).run(
                quickly=True
            ):
                is_idle = closed((node.goals[0].origin or node.goals[0]).scope, missing, (), NORMAL, 1)
                yield reached, None if is_idle else missing, proof.fact


def _furthest(prover: Prover, near: list[Node]) -> Term | None:
    """What the premises leave to show, or else the part of the claim at which the core stopped."""
    for node in near[:1]:
        with suppress(Refused, Unsupported):
            if (left := _account(prover, node).left()) is not None:
                node.goals[0].scope.admit(left)
                return left
    part = prover.stuck_at
    return None if part is None or normal(part) == normal(prover.sequent.unfolded.claim) else part


def _obstacles(prover: Prover, near: list[Node]) -> Iterator[str]:
    """Why each premise that was named did not serve. For `auto`, the same of those that came nearest."""
    unmet = prover.search.applier.unmet if prover.search else {}
    found = [*prover.obstacles, *((p, Refused("it needs {0}", c, duty=c)) for p, c in unmet.items())]
    used = {use.premise for _, node in prover.search.near for use in node.uses} if prover.search else set()
    used |= prover.applied
    nearest = [use.premise for node in near for use in node.uses]

    def is_told(premise: Premise | None) -> bool:
        return premise is None or premise.named or premise in nearest or (premise.law is None and not near)

    # A refusal with no duty and no "may" is of a step that the prover made up, which the author can't mend.
    told = [
        (p, r) for p, r in found if is_told(p) and (r.duty is not None or " may " in r.cause or not r.terms)
    ]
    for premise, refusal in sorted(told, key=lambda pair: not (pair[0] and pair[0].named)):
        yield f"{premise.statement().name} does not apply: {said(refusal)}" if premise else said(refusal)
    for premise in prover.guidance.premises:
        if premise.named and premise not in used and all(premise is not other for other, _ in told):
            name = premise.statement().name
            yield f"no instance of {name} was found to bear on the claim: give values with {name}.at(...)"
