"""The argument of a proof by contradiction, read from its kernel steps.

The core denies a claim and finds some lemmas that exclude each other. A reader is told of those that choose
a witness or use a universal claim. Each is told as a consequence of the lemmas, with any condition that
they leave open.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from radproof.kernel import Fact
from radproof.kernel.evident import sign
from radproof.kernel.normal import normal
from radproof.kernel.scope import is_trivial
from radproof.printing.draws import own_law
from radproof.printing.polish import polished
from radproof.printing.regroup import is_negative, negated
from radproof.prover.outcome import Step
from radproof.terms import Sequent, Sign, Term, build as b, conjuncts, sort_of, summands

# A longer argument is no help to a reader.
MOST_STEPS = 12
_QUANTIFIED = ("forall", "exists")
_EXTREME, _SUPPOSED, _PLAIN = "as an extreme", "by this supposition", "by an elementary law"
_EXTREMES = {
    "sup": "the definition of a supremum",
    "inf": "the definition of an infimum",
    "norm": "the duality of norms",
}


class _Known(NamedTuple):
    """Why a claim holds, and the conditions that are left open."""

    reason: str
    conditions: tuple[Term, ...] = ()


class _Lemma(NamedTuple):
    fact: Fact
    needs: tuple[Term, ...]
    claim: Term
    witness: Term | None  # the variable that it chooses


def facts_under(fact: Fact, stop: Term | None = None) -> Iterator[Fact]:
    """A fact and those that it is made from, each once, but none under a fact that claims `stop`."""
    seen, pending = set(), list[Any]([fact])
    while pending:
        x = pending.pop()
        if isinstance(x, Fact) and x not in seen:
            seen.add(x)
            yield x
            pending += x.step[::-1] if x.claim != stop else ()
        elif type(x) in (tuple, list):
            pending += x[::-1]


def retold(sequent: Sequent, fact: Fact) -> list[Step]:
    """Empty if no step is worth telling."""
    given = {normal(part) for t in sequent.unfolded.given for part in conjuncts(t)}
    absurd = (x for x in facts_under(fact, b.FALSE) if x.claim == b.FALSE)
    steps = [step for x in absurd for step in _refutation(x, given)]
    return steps if len(steps) <= MOST_STEPS else []


def _refutation(absurd: Fact, given: set[Term]) -> list[Step]:
    contradiction = next((x for x in facts_under(absurd) if x.step[:1] == ("algebra",)), None)
    denial = absurd.scope.assumption
    if contradiction is None or contradiction.claim != b.FALSE or denial is None:
        return []
    known = dict.fromkeys(given, _Known("by hypothesis"))
    known |= {normal(part): _Known(_SUPPOSED) for part in conjuncts(denial.claim)}
    lemmas = [_lemma(fact, part) for fact in contradiction.step[3] for part in conjuncts(fact.claim)]
    steps, waiting = list[Step](), sorted(lemmas, key=lambda lemma: bool(lemma.needs))
    while ready := next((lemma for lemma in waiting if _is_ready(lemma, waiting, known)), None):
        waiting.remove(ready)
        steps += _used(ready, known)
    # A witness that was not chosen would read as an arbitrary member.
    if not steps or any(lemma.witness for lemma in waiting):
        return []
    if not any(step.reason.startswith((_SUPPOSED, "choose")) for step in steps):
        return steps
    opening = Step("rule", "suppose, for a contradiction, that {0}", terms=(denial.claim,))
    return [opening, *steps, Step("rule", "after elementary steps, this is impossible")]


def _lemma(fact: Fact, claim: Term) -> _Lemma:
    if claim.op != "implies":
        return _Lemma(fact, (), claim, None)
    parent = fact.scope.parent if fact.step[0] == "assumption" else None
    return _Lemma(fact, tuple(conjuncts(claim.args[0])), claim.args[1], parent.variable if parent else None)


def _is_ready(lemma: _Lemma, waiting: Sequence[_Lemma], known: dict[Term, _Known]) -> bool:
    """Whether its witnesses are chosen, and the quantified claims that it needs are known."""
    unchosen = {other.witness for other in waiting if other is not lemma}
    needs = (normal(t) for t in lemma.needs if t.op in _QUANTIFIED)
    return unchosen.isdisjoint(lemma.fact.claim.free) and all(t in known for t in needs)


def _used(lemma: _Lemma, known: dict[Term, _Known]) -> Iterator[Step]:
    """Learn what a lemma gives, and tell it if it is a witness or an instance."""
    steps = [x.step for x in facts_under(lemma.fact) if x.step]
    needs = sorted((t for t in lemma.needs if not _is_evident(t)), key=lambda t: t.op != "forall")
    met = [known.get(normal(t)) or _Known("", (t,)) for t in needs]
    is_extreme = any(step[0] == "upper_bound" for step in steps)
    reason = next((own.reason for own in met if own.reason), _EXTREME if is_extreme else _PLAIN)
    conditions = tuple(dict.fromkeys(t for own in met for t in own.conditions))
    for part in conjuncts(lemma.claim):
        known.setdefault(normal(part), _Known(reason, conditions))
    values = [step[3] for step in steps if step[0] == "specialize"]
    if lemma.witness is not None:
        yield _provided(_choice(lemma.witness, lemma.claim), conditions)
    elif values and needs and needs[0].op == "forall" and lemma.claim.op not in _QUANTIFIED:
        yield _provided(_instance(reason, values, lemma.claim), conditions)


def _is_evident(claim: Term) -> bool:
    is_sign = claim.op in ("le", "lt") and claim.args[0] == b.ZERO
    return is_trivial(claim) or (is_sign and sign(normal(claim.args[1])) == Sign.POSITIVE)


def _instance(reason: str, values: Sequence[Term], claim: Term) -> Step:
    if reason == _EXTREME:
        sides = {side.op for side in claim.args}
        what = next((words for op, words in _EXTREMES.items() if op in sides), None)
        return Step("rule", f"by {what}" if what else _PLAIN, claim)
    if len(values) > 1 or reason == _PLAIN:
        return Step("rule", reason, claim)
    return Step("rule", f"{reason} at {{0}}", claim, tuple(values))


def _choice(x: Term, claim: Term) -> Step:
    is_typical = claim.op == "le" and claim.args[0].op == "mean" and claim.args[0].at(x) == claim.args[1]
    what, term = ("{1} is at least its mean", claim.args[1]) if is_typical else ("{1}", _balanced(claim))
    if sort_of(x.domain) == "set":
        return Step("rule", f"choose {{0}} in {{2}} such that {what}", terms=(x, term, x.domain))
    outcome = "an outcome" if own_law(x.domain) else "a value {0} of a draw from {2}"
    return Step("rule", f"choose {outcome} at which {what}", terms=(x, term, x.domain))


def _balanced(claim: Term) -> Term:
    """A difference that is compared with 0, with each of its terms on its own side."""
    if claim.op not in ("le", "lt") or claim.args[0] != b.ZERO:
        return claim
    parts = [polished(part) for part in summands(normal(claim.args[1]))]
    left, right = [negated(t) for t in parts if is_negative(t)], [t for t in parts if not is_negative(t)]
    return claim.with_args([b.add(*left), b.add(*right)])


def _provided(step: Step, conditions: Sequence[Term]) -> Step:
    if not conditions:
        return step
    condition = b.conjunction(*map(_balanced, conditions))
    return replace(step, reason=f"{step.reason}, if {{{len(step.terms)}}}", terms=(*step.terms, condition))
