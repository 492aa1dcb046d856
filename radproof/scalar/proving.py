"""Asking the planner for a derivation. What it says is read from the ledger, and never from the planner."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from radproof.algebra.ledger import Derivation, Ledger
from radproof.algebra.rules import Problem
from radproof.scalar.planner import Effort, Planner
from radproof.terms import Term
from radproof.threads import in_turn


@in_turn
def prove(hypotheses: Sequence[Term], goal: Term, effort: Effort = Effort.FULL) -> bool:
    """True only if the hypotheses imply the goal, whatever value an operation takes outside its domain.

    Terms are unfolded. A number that is no arithmetic, or a claim that is no logic or comparison of numbers,
    is opaque. A variable lies in its domain.
    """
    return derive(Problem((), goal).given(*hypotheses), effort) is not None


@lru_cache(maxsize=1 << 14)
def derive(problem: Problem, effort: Effort) -> Derivation | None:
    ledger = Ledger()
    Planner(ledger, effort).attempt(problem)
    return ledger.derivation(problem)
