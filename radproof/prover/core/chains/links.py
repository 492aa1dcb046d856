"""The inequalities that a chain may use: tagged laws, hypotheses, and that a supremum is a bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from radproof.kernel import Fact, Scope, rules
from radproof.kernel.defined import definition
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import as_term
from radproof.kernel.scope import algebra, restate
from radproof.language.proofs import CHAINED
from radproof.prover.core.chains.views import forms
from radproof.prover.core.laws import Law
from radproof.prover.core.witnesses import bounding
from radproof.prover.forms import conjuncts, is_relation, quantities, sole
from radproof.prover.known import hypotheses, per_scope, sign_of
from radproof.prover.premise import Premise, Prove
from radproof.terms import Term, build as b, substitute, subterms, unfold, var

Values = dict[Term, Term]


@dataclass(frozen=True, eq=False)
class Link:
    """For all its variables, `small` <= `large` if `given`. `fact` has what that follows from, at values."""

    variables: tuple[Term, ...]
    small: Term
    large: Term
    given: tuple[Term, ...]
    fact: Callable[[Scope, Values, Prove], Fact]
    is_detour: bool = False
    premise: Premise | None = None

    @cached_property
    def norms(self) -> frozenset[object]:
        """The rarer norms that its hypotheses speak of, "basis" for coordinates, and "p" for any order."""
        given = {t.data for c in self.given for t in subterms(c) if t.op == "norm"}
        given |= {"basis" for c in self.given for t in subterms(c) if t.op == "basis" and self.is_detour}
        return frozenset(given - {2} | {t.data for t in subterms(self.large) if t.op == "norm"} & {"p"})


@cache
def of_law(law: Law) -> list[Link]:
    premise = law.premise
    claim = substitute(premise.sequent.unfolded.claim, premise.metas)
    return [
        Link(
            law.pattern.variables,
            part.args[0],
            part.args[1],
            tuple(premise.given),
            premise.applied,
            law.level > CHAINED,
            premise,
        )
        for part in conjuncts(claim)
        if len(set(part.args)) == 2  # `finite` makes no link.
    ]


@per_scope
def stated(scope: Scope) -> list[Link]:
    return [link for known in hypotheses(scope) for link in _of_claim(scope, known.claim, known.prove)]


@per_scope
def below(scope: Scope, supremum: Term) -> list[Link]:
    lemma = bounding(supremum, supremum)
    return list(_of_claim(scope, lemma.claim, lambda: lemma.prove(scope)))


def _relations(
    claim: Term, variables: tuple[Term, ...] = (), given: tuple[Term, ...] = (), path: tuple[int, ...] = ()
) -> Iterator[tuple[Term, tuple[Term, ...], tuple[Term, ...], tuple[int, ...]]]:
    """Each relation in a claim, with its variables, its conditions, and the conjuncts that lead to it."""
    if claim.op == "forall":
        x = var(claim.name, claim.domain, "meta", f"instance {len(variables)}")
        yield from _relations(claim.at(x), (*variables, x), given, (*path, 0))
    elif claim.op == "lipschitz":
        yield from _relations(unfold(definition(claim)), variables, given, (*path, 0))
    elif claim.op == "implies":
        yield from _relations(claim.args[1], variables, (*given, *conjuncts(claim.args[0])), (*path, 0))
    elif claim.op == "and":
        yield from (
            own for k, arg in enumerate(claim.args) for own in _relations(arg, variables, given, (*path, k))
        )
    elif is_relation(claim):
        yield claim, variables, given, path


def _followed(
    scope: Scope, fact: Fact, claim: Term, path: Sequence[int], values: list[Term], prove: Prove
) -> Fact:
    for k in path:
        if claim.op == "lipschitz":
            fact = algebra(scope, unfold(definition(claim)), [fact, rules.defining(scope, claim)])
            claim = fact.claim
            continue
        if claim.op == "forall":
            claim, more = claim.at(values[0]), [rules.specialize(scope, claim, values.pop(0))]
        else:
            more = [prove(scope, claim.args[0])] if claim.op == "implies" else []
            claim = claim.args[1 if more else k]
        fact = restate(scope, claim, [fact, *more])
    return fact


def _of_claim(scope: Scope, claim: Term, known: Callable[[], Fact]) -> Iterator[Link]:
    for relation, variables, given, path in _relations(claim):

        def fact(
            own: Scope,
            values: Values,
            prove: Prove,
            xs: Sequence[Term] = variables,
            path: Sequence[int] = path,
        ) -> Fact:
            return _followed(own, known(), claim, path, [values[x] for x in xs], prove)

        for small, large in (relation.args, relation.args[::-1])[: 1 + (relation.op == "eq")]:
            if small.op == "pow" and small.args[1] == b.num(2) and small.args[0].op in ("norm", "distance"):
                small, large = small.args[0], b.sqrt(large)
            if small.op == "log" and small.args[0].op in ("cover", "covering", "packing", "card"):
                small, large = small.args[0], b.exp(large)
            groups = quantities(poly(small))
            if len(groups) == 1 and (t := sole(next(iter(groups)))):
                factor = as_term(groups[((t, 1),)])
                if factor.free.isdisjoint(variables) and sign_of(scope, poly(factor)) == 1:
                    rest = b.sub(large, normal(b.sub(small, b.mul(factor, t))))
                    bound = large if normal(small) == t else b.div(rest, factor)
                    fits_all = t.op == "norm" and t.args[0] in variables
                    yield Link(variables, forms(t)[0], bound, given, fact, fits_all)
