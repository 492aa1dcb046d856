"""The steps of a proof that are worth a reader's time."""

from __future__ import annotations

from dataclasses import replace

from radproof.printing.polish import polished
from radproof.prover.outcome import Attempt, Step
from radproof.scalar import tidy
from radproof.terms import Sequent, Term, build as b, subterms


def working(sequent: Sequent, attempt: Attempt) -> list[Step]:
    """The steps in the statement's notation, less those that say nothing or nothing new."""
    steps = [step for step in (_told(step, sequent) for step in attempt.steps) if not _is_idle(step)]
    return [step for k, step in enumerate(steps) if not _is_repeat(step, steps[:k], steps[k + 1 :])]


def _told(step: Step, sequent: Sequent) -> Step:
    def polish(t: Term) -> Term:
        return polished(t, (*sequent.given, sequent.claim))

    return replace(
        step,
        claim=step.claim and polish(step.claim),
        terms=tuple(map(polish, step.terms)),
        values=tuple((name, polish(t)) for name, t in step.values),
        share=step.share and _tidied(polish(step.share), sequent),
        multiplier=None if step.multiplier == b.ONE else step.multiplier,
    )


def _tidied(share: Term, sequent: Sequent) -> Term:
    """A union bound's count cancels only if it is known to be at least 1."""
    counts = [t for t in subterms(share) if t.op in ("card", "growth", "covering_number") and not t.loose]
    given = [t for t in sequent.unfolded.given if t.op in ("le", "lt")]
    return tidy(share, [*given, *(b.le(1, count) for count in counts)])


def _is_idle(step: Step) -> bool:
    claim = step.claim
    return claim is not None and claim.op in ("le", "eq") and claim.args[0] == claim.args[1]


def _is_repeat(step: Step, before: list[Step], after: list[Step]) -> bool:
    """A fact that is stated again is kept wherever it has a share or a multiplier, since those add up."""
    if step.claim is None or step.share is not None or step.multiplier is not None:
        return False
    others = [*before, *(other for other in after if other.multiplier is not None)]
    return any(other.claim == step.claim and other.share is None for other in others)
