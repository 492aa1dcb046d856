"""A claim that, with probability 1 - delta, every member of a class has a risk of at most something."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from radproof.data.arrays import Array
from radproof.data.bounds.interpretation import (
    Inapplicable,
    Interpretation,
    Quantity,
    atoms,
    confidence_of,
    correlation_of,
    is_any_space,
    is_expectation,
    memoized,
    need,
    opened,
    rademacher_of,
)
from radproof.data.bounds.losses import LABEL, PREDICTION, Loss
from radproof.data.classes.base import HypothesisClass
from radproof.data.classes.table import Table
from radproof.terms import (
    Sequent,
    Term,
    bare,
    build as b,
    carrier,
    factors,
    replace,
    space_of,
    subterms,
    unfold,
)


@dataclass(frozen=True)
class Observations:
    """All that a bound takes from the sample. The callables are told whether to take the class of losses."""

    labels: Array
    predictions: Array
    average: Callable[[bool], Quantity]
    one_draw: Callable[[bool], Quantity]


@memoized
def uniform_bound_of(claim: Term) -> tuple[Term, Term, list[Term], Term, Term, Term]:
    """The claim's delta, sample, signs if any, member, condition on the member, and inequality."""
    level, drawn, event = confidence_of(claim)
    samples = [x for x in drawn if x.domain.args[0].op == "var"]
    need(len(samples) == 1 and event.op == "forall" and event.domain.op == "var")
    signs = [x for x in drawn if x not in samples]
    need([x.domain for x in signs] in ([], [b.draws(b.SIGN, samples[0].domain.args[1])]))
    member, body = opened(event)
    condition, body = map(bare, bare(body).args) if bare(body).op == "implies" else (b.TRUE, bare(body))
    need(body.op == "le" and unfold(body.args[0]).op == "mean")
    return level, samples[0], signs, member, unfold(condition), body


class Generalization(Interpretation):
    """Every parameter is set from declarations and sizes, never from the values in the sample."""

    def __init__(
        self, sequent: Sequent, functions: HypothesisClass, loss: Loss, seen: Observations, delta: Fraction
    ) -> None:
        self.functions, self.loss, self.seen = functions, loss, seen
        self.averages: set[bool] = set()
        level, self.sample, self.signs, self.member, self.condition, claim = uniform_bound_of(sequent.claim)
        (law, self.length), bound = self.sample.domain.args, bare(claim.args[1])
        super().__init__({self.length: functions.size})
        self.assign(level, delta)
        spaces, self.loss_map = self._read_spaces(law), self._read_loss(unfold(claim.args[0]), law)
        self._read_margin(unfold(bound))
        given = [hypothesis for hypothesis in sequent.unfolded.given if not self._is_lipschitz(hypothesis)]
        self.settle(given, sequent.variables, [law, self.member.domain, *spaces, *self.loss_map])
        self.add_up(sorted(bound.args if bound.op == "add" else [bound], key=self._rank))
        self.in_force = self.holds(self.condition)

    def _rank(self, summand: Term) -> tuple[bool, bool]:
        """The loss on the sample comes first, then the size of the class, and then the confidence term."""
        return self.member not in summand.free, not self.used(unfold(summand))

    def _read_spaces(self, law: Term) -> list[Term]:
        """Check the spaces of inputs, labels and predictions, and give the variables that they settle."""
        (inputs, *labels), members = factors(carrier(law)), self.member.domain.domain
        need(members.op == "classes" and members.args[0].op == "maps" and law.domain.op == "laws")
        domain, predictions = members.args[0].args
        need(is_any_space(inputs) and domain == inputs)
        need(inputs not in (*labels, predictions) and len(labels) < 2)
        for space in (predictions, *self.loss.predictions):
            self.contain(space, self.functions.span, binary=self.functions.binary)
        for space in labels:
            self.contain(space, (-1, 1) if self.loss.binary else self.loss.within, binary=self.loss.binary)
        return list(filter(is_any_space, (inputs, *labels, predictions)))

    def _read_loss(self, risk: Term, law: Term) -> list[Term]:
        """Check that the smaller side is at least the risk asked for, and give its loss if that is a map."""
        need(risk.op == "mean" and risk.domain == law)
        example, body = opened(risk)
        form = _form(body, self.member, example)
        if form in self.loss.equal or form in self.loss.smaller:
            return []
        need(form.op == "app" and form.args[0].op == "var" and form.args[1] == b.tuple_of(LABEL, PREDICTION))
        need(form.args[0].domain.op == "maps" and not is_any_space(form.args[0].domain.args[1]))
        self.contain(form.args[0].domain.args[1], (0, self.loss.most))
        return [form.args[0]]

    def _read_margin(self, bound: Term) -> None:
        """A parameter inside a mean over the sample is the margin."""
        for atom in atoms(bound):
            if atom.op == "mean" and not is_expectation(atom) and self.loss.margin:
                inside = {t for t in subterms(atom.args[1]) if t.op == "var" and t.domain.op == "interval"}
                for parameter in inside - self.point.keys():
                    self.assign(parameter, self.loss.margin)

    def _is_lipschitz(self, hypothesis: Term) -> bool:
        if hypothesis.op != "lipschitz" or hypothesis.args[0] not in self.loss_map:
            return False
        self.at_least(hypothesis.args[1], self.loss.lipschitz)
        return True

    def _is_loss(self, form: Term) -> bool:
        applied = (b.app(loss, b.tuple_of(LABEL, PREDICTION)) for loss in self.loss_map)
        return form in self.loss.equal or form in applied

    def columns(self, index: Term) -> Mapping[Term, Array]:
        parts, seen = _parts(self.member, b.app(self.sample, index)), self.seen
        columns = {term: seen.labels if role == LABEL else seen.predictions for term, role in parts.items()}
        for loss in self.loss_map:
            columns[b.app(loss, b.tuple_of(*parts))] = self.loss(seen.labels, seen.predictions)
        return columns

    def _is_of_losses(self, member: Term, index: Term, value: Term) -> bool:
        form = _form(value, member, b.app(self.sample, index))
        need(member.domain == self.member.domain and index.domain == b.uniform(b.indices(self.length)))
        if form == PREDICTION or (self._is_loss(form) and PREDICTION in self.loss.equal):
            return False
        need(self._is_loss(form) and isinstance(self.functions, Table))
        return True

    def measure(self, atom: Term) -> Quantity:
        if is_expectation(atom):
            self.averages.add(of_losses := self._is_of_losses(*rademacher_of(atom)))
            return self.seen.average(of_losses)._replace(at_most=True, source=("average", of_losses))
        if atom.op == "sup" and self.signs and self.signs[0] in atom.free:
            of_losses = self._is_of_losses(*correlation_of(atom, self.signs[0]))
            return self.seen.one_draw(of_losses)._replace(source=("one draw", of_losses))
        if atom.op in ("card", "growth", "vc"):
            return self._count(atom)
        quantity, (index, body) = super().measure(atom), opened(atom)
        form = _form(body, self.member, b.app(self.sample, index))
        return quantity._replace(source=(atom.op, "loss" if self._is_loss(form) else form))

    def _count(self, atom: Term) -> Quantity:
        functions, count = self.functions, None
        need(atom.args[0] == self.member.domain)
        if atom.op == "card":
            count = functions.count
        elif atom.op == "growth" and atom.args[1] == self.length:
            count = functions.labelings(functions.size)
        elif atom.op == "vc" and functions.binary:
            count = next(k for k in itertools.count(1) if (functions.labelings(k + 1) or 0) < 2 << k)
        if count is None:
            raise Inapplicable
        return Quantity(count, at_most=True, note=f"at most {count:,}")

    @property
    def random_part(self) -> Hashable:
        """What depends on the data. Of two bounds that share it, the same one is always the less."""
        parts: list[Hashable] = [] if self.condition == b.TRUE else [self.condition]
        for summand in map(unfold, self.summands):
            factors = summand.args if summand.op == "mul" else (summand,)
            moving = [f for f in factors if any(quantity.source is not None for quantity in self.used(f))]
            if len(moving) == 1 and moving[0] in self.quantities:
                weight = self._evaluate(b.mul(*(factor for factor in factors if factor != moving[0])))
                parts.append((self.quantities[moving[0]].source, weight))
            elif moving:
                parts.append(summand)
        return frozenset(parts)


@memoized
def _parts(member: Term, example: Term) -> dict[Term, Term]:
    """The example's label, if it has one, and then the member's prediction."""
    if space_of(example).op != "product":
        return {b.app(member, example): PREDICTION}
    return {b.proj(example, 1): LABEL, b.app(member, b.proj(example, 0)): PREDICTION}


@memoized
def _form(body: Term, member: Term, example: Term) -> Term:
    return replace(body, _parts(member, example))
