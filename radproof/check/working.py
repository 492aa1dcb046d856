"""The steps of a proof that are worth a reader's time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.printing.polish import polished
from radproof.prover.outcome import Attempt, Step
from radproof.scalar import tidy
from radproof.terms import Sequent, Term, bind, build as b, subterms, summands, unfold


def working(sequent: Sequent, attempt: Attempt) -> list[Step]:
    """The steps in the statement's notation, less those that say nothing or nothing new."""
    restore = _restorer(sequent.claims, (t for step in attempt.steps for t in terms_in(step)))
    told = (_told(_for_all(step, sequent), sequent, restore) for step in attempt.steps)
    steps = [step for step in told if not _is_idle(step)]
    return [step for k, step in enumerate(steps) if not _is_repeat(step, steps[:k], steps[k + 1 :])]


def terms_in(step: Step) -> list[Term]:
    values = (value for _, value in step.values)
    return [t for t in (step.claim, *step.terms, *values, step.share, step.multiplier) if t is not None]


def plain(t: Term) -> Term:
    """Its normal form, if it has one."""
    with suppress(Unsupported):
        return normal(unfold(t))
    return t


def chance_of(share: Term) -> Term:
    """One less a probability of failure."""
    parts = summands(share)
    if b.ONE not in parts:
        return b.sub(1, share)
    return b.add(*(b.neg(part) for k, part in enumerate(parts) if k != parts.index(b.ONE)))


def _restorer(stated: Iterable[Term], found: Iterable[Term]) -> Callable[[Term], Term]:
    """Spells each mean as the statement does, or else an earlier step, where the prover has expanded it."""

    def means(terms: Iterable[Term]) -> list[Term]:
        return [t for whole in terms for t in subterms(whole) if t.op == "mean" and not t.loose]

    def split(t: Term) -> tuple[Term, Term]:
        """Its normal form, as a product of the rest and the sizes that turn an average into a sum."""
        t = plain(t)
        factors = t.args if t.op == "mul" else (t,)
        counts = {u.args[0] for u in subterms(t) if u.op == "indices"}
        sizes = [x for x in factors if x in counts]
        return b.mul(*(x for x in factors if x not in sizes)), b.mul(*sizes)

    own, spelt = means(stated), dict[Term, tuple[Term, Term]]()
    for t in (*own, *(t for t in means(found) if t != plain(t))):
        spelt.setdefault(split(t)[0], (t, split(t)[1]))

    def restore(t: Term) -> Term:
        if t.op in ("var", "notation") or t in own:
            return t
        if t.op == "mean" and not t.loose and split(t)[0] in spelt:
            core, size = split(t)
            first, its_size = spelt[core]
            if t == plain(t) or len([*subterms(first)]) < len([*subterms(t)]):
                return first if size == its_size else b.mul(b.div(size, its_size), first)
        parts = [*map(restore, t.args)]
        return t if tuple(parts) == t.args else b.mul(*parts) if t.op == "mul" else t.with_args(parts)

    return restore


def _for_all(step: Step, sequent: Sequent) -> Step:
    """A union bound gives its claim for all members at once."""
    if step.claim is None or step.share is None or "for each member" not in step.reason:
        return step
    counted = {t.args[0] for t in subterms(step.share) if t.op == "card"}
    members = [x for x in step.claim.free.difference(sequent.variables) if x.domain in counted]
    return replace(step, claim=bind("forall", members[0], step.claim)) if len(members) == 1 else step


def _cancelled(claim: Term) -> Term:
    """An inequality without the terms that stand on both of its sides."""
    if claim.op not in ("le", "lt"):
        return claim
    left, right = (list(summands(side)) for side in claim.args)
    for part in [part for part in left if part in right]:
        if part in right and len(left) > 1 and len(right) > 1:
            left.remove(part)
            right.remove(part)
    return claim.with_args([b.add(*left), b.add(*right)])


def _told(step: Step, sequent: Sequent, restore: Callable[[Term], Term]) -> Step:
    def polish(t: Term) -> Term:
        return polished(restore(t), (*sequent.given, sequent.claim))

    claim = step.claim and polish(step.claim)
    # An identity may be all in how its two sides are spelt.
    if step.claim and claim and claim.op in ("le", "eq") and claim.args[0] == claim.args[1]:
        claim = polished(step.claim, sequent.claims)
    return replace(
        step,
        claim=claim and _cancelled(claim),
        terms=tuple(map(polish, step.terms)),
        values=tuple((name, polish(t)) for name, t in step.values),
        share=step.share and _tidied(polish(step.share), sequent),
        multiplier=None if step.multiplier == b.ONE else step.multiplier,
    )


def _tidied(share: Term, sequent: Sequent) -> Term:
    """A union bound's count cancels only if it is known to be at least 1."""
    counts = [
        t
        for t in subterms(share)
        if t.op in ("card", "growth", "covering", "cover", "packing") and not t.loose
    ]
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
