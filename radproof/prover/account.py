"""A search's outcome in the user's notation: its steps, the bound that it reaches, and what is missing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as changed
from typing import NamedTuple

from radproof import scalar
from radproof.kernel.evident import is_parametric
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import (
    Poly,
    as_term,
    atom,
    constant,
    grouped,
    minus,
    partition,
    plus,
    product_term,
    scaled,
)
from radproof.printing.polish import polished
from radproof.prover import confidence
from radproof.prover.forms import (
    difference,
    fixed_in,
    is_relation,
    is_scalar,
    is_share,
    quantities,
    quotient,
    sole,
)
from radproof.prover.goals import Goal, Node
from radproof.prover.known import hypotheses, sign_of
from radproof.prover.outcome import Share, Split, Step
from radproof.terms import (
    BINDERS,
    Sequent,
    Term,
    bind,
    build as b,
    sort_of,
    substitute,
    subterms,
    unfold,
    var,
)


class Rewritten(NamedTuple):
    claim: Term
    relation: Term  # the inequality in it that changed
    difference: Term


def _is_coefficient(t: Term) -> bool:
    """Whether an atom belongs in the constant before a term of a bound, and not to the term itself."""
    return is_parametric(t) and not any(u.op in ("log", "exp") for u in subterms(t))


def _is_number(t: Term) -> bool:
    """What else a premise is applied to shows plainly enough in what it gives."""
    return sort_of(t) == "number" and is_parametric(t)


def _is_idle(claim: Term | None) -> bool:
    return claim is None or (is_relation(claim) and claim.args[0] == claim.args[1])


class Account:
    def __init__(self, sequent: Sequent, root: Goal, node: Node, constants: dict[Term, Term]) -> None:
        self.sequent, self.root, self.node, self.constants = sequent, root, node, constants
        self.given = [fact.claim for fact in hypotheses(root.scope) if is_scalar(fact.claim)]
        goals = [goal for move in node.moves for goal in (*move.goals, *move.deferred)]
        self.fixed = list(dict.fromkeys(x for goal in goals for x in fixed_in(goal.scope)))
        # The statement's own samples and members go by the same names as the fixed ones.
        shown = [sequent.claim, *(use.shown for use in node.uses)]
        self.written = set(_opened(sequent.claim, self.fixed))
        self.names: dict[Term, Term] = {}
        for t in (u for whole in shown for u in _opened(whole, self.fixed)):
            if t.op == "notation" and sort_of(t) == "number" and not any(map(is_share, t.free)):
                self._learn(t)

    def _learn(self, t: Term) -> None:
        try:
            p = poly(unfold(t))
        except Unsupported:
            return
        own = quantities(p)
        if len(own) == 1 and (u := sole(next(iter(own)))):
            c = next(iter(own.values()))
            self.names.setdefault(u, as_term(quotient(plus((atom(t), minus(times(c, atom(u)), p))), c)))

    def refolded(self, t: Term) -> Term:
        """A machine-made term with the notation put back, and its numbers tidied."""
        if t.op in ("le", "lt", "eq") and t.args[1] == b.ZERO and is_relation(t):
            p = self._named(poly(unfold(t.args[0])))
            groups = grouped(p, _is_coefficient).items()
            left = plus(times({m: b.ONE.data}, c) for m, c in groups if sign_of(self.root.scope, c) == 1)
            return t.with_args([self._written(left), self._written(minus(left, p))])
        if t.op == "add" and t == normal(unfold(t)):
            return self._written(self._named(poly(t)))
        return polished(self._restored(t), [self.sequent.claim])

    def _restored(self, t: Term) -> Term:
        if t in self.names:
            return self.names[t]
        if t.op == "mean" and any(u.op == "pair" for u in subterms(t.domain)):
            return self.refolded(normal(unfold(t)))
        if t.op in ("mean", "sup") and t == unfold(t):
            x = next((x for x in self.fixed if x.domain == t.domain and x not in t.free), None)
            if x is not None and not is_parametric(x):
                return bind(t.op, var(t.name, x.domain, *x.data), self._written(self._named(poly(t.at(x)))))
        if t.op == "forall" and (x := next((x for x in self.fixed if x.domain == t.domain), None)):
            return t if x in t.free else bind(t.op, var(t.name, x.domain, *x.data), self._restored(t.at(x)))
        if t.op == "notation" and t not in self.written and sort_of(t) == "number":
            p = poly(unfold(t))
            if all(sole(monomial) in self.names for monomial in quantities(p)):
                return self._written(self._named(p))
        if t.op in ("var", "notation") or t.op in BINDERS:
            return t
        return t.with_args([self._restored(arg) for arg in t.args])

    def _named(self, p: Poly) -> Poly:
        """The polynomial over notated atoms."""
        parts = []
        for monomial, c in p.items():
            product = constant(c)
            for t, k in monomial:
                product = times(
                    product, poly(self.names[t]) if t in self.names and k == 1 else atom(self._restored(t), k)
                )
            parts.append(product)
        return plus(parts)

    def _written(self, p: Poly) -> Term:
        terms = []
        for monomial, c in grouped(p, _is_coefficient).items():
            numbers, others = partition(monomial, is_parametric)
            terms.append(b.mul(self.tidy(as_term(times(c, {numbers: b.ONE.data}))), product_term(others)))
        return b.add(*sorted(terms, key=is_parametric))

    def tidy(self, t: Term) -> Term:
        return scalar.tidy(t, self.given) if is_scalar(t) else t

    def steps(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        told = (
            changed(
                step,
                claim=step.claim and self._tidied(self.refolded(step.claim)),
                terms=tuple(self._tidied(self.refolded(t)) for t in step.terms),
                share=step.share and self.tidy(step.share),
                multiplier=step.multiplier and self.tidy(step.multiplier),
                values=tuple((name, self.tidy(t)) for name, t in step.values if _is_number(t)),
            )
            for step in steps
        )
        found = [
            step for step in dict.fromkeys(told) if step.kind != "arithmetic" or not _is_idle(step.claim)
        ]
        reached = self._last()
        return tuple(
            changed(step, claim=reached.relation) if step.kind == "sum" and reached else step
            for step in found
        )

    def _tidied(self, t: Term) -> Term:
        if t.op in ("var", "notation", "num") or t.op in BINDERS:
            return t
        if is_parametric(t):
            return self.tidy(t)
        return t.with_args([self._tidied(arg) for arg in t.args])

    # ---- The bound that the moves reach ----

    def last_goal(self) -> Goal | None:
        """The goal at the end of the proof's one chain of bounds, if it is one chain."""
        if self.node.goals:
            return self.node.goals[0]
        leaves = [leaf for move in self.node.moves if not move.closes for leaf in move.deferred]
        return leaves[0] if len(leaves) == 1 else None

    def shares(self, goal: Goal) -> dict[Term, Term] | None:
        values = {x: t for move in self.node.moves for x, t in move.values.items()}
        if goal.chance is None or values:
            return values
        events = [use.event for use in confidence.events_of(self.node.moves) if use.event]
        return next(confidence.by_levels(goal.chance, events, (), lambda _: False), None)

    def reached(self) -> tuple[Term | None, Term | None]:
        """The claim with the bound that was reached, and the inequality between that and its own."""
        found = self._last()
        return (found.claim, found.difference) if found else (None, None)

    def left(self) -> Term | None:
        """The goal that is still open."""
        goal = self.last_goal()
        values = self.shares(goal) if goal else None
        return (
            None
            if goal is None or values is None
            else self._tidied(self.refolded(normal(substitute(goal.claim, values))))
        )

    def _last(self) -> Rewritten | None:
        goal = self.last_goal()
        values = self.shares(goal) if goal else None
        if goal is None or goal.origin is None or values is None:
            return None
        return self._with_bound(goal, poly(substitute(as_term(difference(goal.claim)), values)))

    def _with_bound(self, goal: Goal, residual: Poly) -> Rewritten | None:
        origin = goal.origin or goal
        if not {x for x in as_term(residual).free if not is_share(x)} <= origin.scope.variables:
            return None

        def rewritten(t: Term, fixed: Sequence[Term]) -> Rewritten | None:
            if t.op in ("le", "lt"):
                for side, way in ((1, 1), (0, -1)):
                    if difference(unfold(t)) == scaled(difference(origin.claim), way):
                        bound, change = self._plus(t.args[side], residual)
                        new = t.with_args([bound if k == side else arg for k, arg in enumerate(t.args)])
                        return Rewritten(new, new, change)
            if t.op in BINDERS:
                if (
                    not fixed
                    or fixed[0].domain != unfold(t.domain)
                    or not (inner := rewritten(t.at(fixed[0]), fixed[1:]))
                ):
                    return None
                own = var(t.name, fixed[0].domain, *fixed[0].data)
                return Rewritten(
                    bind(t.op, own, inner.claim), *(substitute(u, {own: own}) for u in inner[1:])
                )
            for k, arg in enumerate(t.args if t.op in ("le", "ite", "implies", "and", "not") else ()):
                if inner := rewritten(arg, fixed):
                    return inner._replace(claim=t.with_args([*t.args[:k], inner.claim, *t.args[k + 1 :]]))
            return None

        found = rewritten(self.sequent.claim, fixed_in(origin.scope))
        return found and Rewritten(*(substitute(t, self.constants) for t in found))

    def _plus(self, bound: Term, residual: Poly) -> tuple[Term, Term]:
        """The bound as written with the residual added, and that the terms which changed have not grown."""
        touched = set(grouped(residual, _is_coefficient))
        parts = bound.args if bound.op == "add" else (bound,)
        old = [part for part in parts if not touched.isdisjoint(grouped(poly(unfold(part)), _is_coefficient))]
        new = self._written(self._named(plus((residual, *(poly(unfold(part)) for part in old)))))
        return b.add(*(part for part in parts if part not in old), new), b.le(new, b.add(*old))

    def split(self) -> Split | None:
        goal = self.last_goal()
        uses = confidence.events_of(self.node.moves)
        events = [use.event for use in uses if use.event]
        if goal is None or goal.chance is None or not events or not all(event.share for event in events):
            return None
        levels = [var(f"delta_{k + 1}", b.POSITIVE, "share", str(k)) for k in range(len(events))]
        inner = goal.chance.scope
        values = {
            e.share: confidence.at_level(inner, e, level) for e, level in zip(events, levels, strict=True)
        }
        if None in values.values():
            return None
        at_levels = {x: t for x, t in values.items() if x and t}

        def put(t: Term) -> Term:
            return substitute(substitute(t, at_levels), self.constants)

        found = self._with_bound(goal, poly(substitute(as_term(difference(goal.claim)), at_levels)))
        shares = []
        for level, use, event in zip(levels, uses, events, strict=True):
            chance = b.indicator(put(event.everywhere))
            for sample in reversed(goal.chance.samples):
                chance = bind("mean", sample, chance)
            premise, conditions = use.premise.statement() if use.premise else None, map(put, event.conditions)
            shares.append(Share(level, premise, tuple(conditions), b.ge(chance, b.sub(1, level))))
        return found and Split(tuple(shares), put(goal.chance.level), found.claim)


def _opened(t: Term, fixed: Sequence[Term]) -> Iterator[Term]:
    """The closed subterms, with each binder opened at every fixed variable of its domain."""
    if t.op == "var":
        return
    yield t
    if t.op in BINDERS:
        for x in fixed:
            if x.domain == t.domain and x not in t.free:
                yield from _opened(t.at(x), fixed)
    else:
        for arg in t.args[:1] if t.op == "notation" else t.args:
            yield from _opened(arg, fixed)
