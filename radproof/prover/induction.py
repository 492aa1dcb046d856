"""Claims to prove by induction: one about all of a range, or about where a sum or a recursion ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.evident import is_whole, sign
from radproof.kernel.normal import normal, poly
from radproof.kernel.scope import algebra, combine, discharge, generalize, restate
from radproof.prover.forms import is_average
from radproof.prover.known import hypotheses
from radproof.prover.lemmas import elementary
from radproof.prover.premise import Prove
from radproof.terms import Term, bind, build as b, existence, fresh, replace, subterms, variables


def _with_existence(k: Term, claim: Term) -> Term:
    return bind("forall", k, b.conjunction(*existence(claim), claim))


def _moved(t: Term, n: Term, k: Term) -> Term:
    """The term with k for n, but in the sets and laws that n is the size of."""
    if t == n:
        return k
    if n not in t.free or t.op in ("var", "power", "indices", "maps", "some"):
        return t
    if t.op == "mul" and n in t.args and any(is_average(u) and u.domain.args[0].args[0] == n for u in t.args):
        (average,) = [u for u in t.args if is_average(u)][:1]
        total = Term("sum", (b.integers(1, k), _moved(average.args[1], n, k)), None, average.hint)
        rest = list(t.args)
        rest.remove(n)
        rest.remove(average)
        return b.mul(total, *(_moved(u, n, k) for u in rest))
    return t.with_args([_moved(arg, n, k) for arg in t.args])


def recurring(scope: Scope, claim: Term) -> list[Term]:
    """The claim's terms of sequences that a hypothesis relates at two places."""
    found = []
    for known in hypotheses(scope):
        if known.claim.op == "forall" and b.has_only_whole_numbers(known.claim.domain):
            k, body = known.claim.open()
            terms = {t for t in subterms(body) if t.op == "app" and k in t.free and not t.loose}
            found += [t.args[0] for t in terms if any(u != t and u.args[0] == t.args[0] for u in terms)]
    return [t for t in subterms(claim) if t.op == "app" and t.args[0] in found]


def generalizations(scope: Scope, claim: Term, sums: bool) -> Iterator[tuple[Term, Term | None]]:
    """Universal claims that give this one, each with the number at which it does."""
    if (
        claim.op == "forall"
        and b.has_only_whole_numbers(claim.domain)
        and claim.domain.args[0] != b.MINUS_INFINITY
    ):
        yield _with_existence(*claim.open()), None
    # A sample's size is no place where a sum ends: its law changes with it.
    sums &= not any(t.op == "mean" and t.domain.op == "power" for t in subterms(normal(claim)))
    counted = (
        t
        for t in subterms(claim)
        if t.op in ("iterate", "prod") or (sums and (t.op == "sum" or is_average(t)))
    )
    ends = [t.args[2] if t.op == "iterate" else t.domain for t in counted]
    ends += (t.args[1] for t in recurring(scope, claim))
    for n in dict.fromkeys(x for x in variables(ends) if x.kind == "symbol" and is_whole(x) and sign(x)):
        for first in (0, 1)[: sign(n)]:
            k = fresh("k", b.integers(first, n))
            yield _with_existence(k, _moved(claim, n, k)), n


def _one_step_out(t: Term) -> Term:
    """With the last step of each recursion written out, as the normal form takes it."""
    if t.op == "iterate" and not t.loose and poly(t.args[2]).get((), 0) > 0:
        start, step, count = t.args
        written = b.app(step.at(count), b.iterate(start, step, normal(b.sub(count, 1))))
        return written if normal(written) == normal(t) else t
    return t if t.op == "var" else t.with_args(list(map(_one_step_out, t.args)))


def _passed_on(scope: Scope, claim: Term, prove: Prove) -> Fact:
    each, k = scope.fix(claim.name, claim.domain)
    before, after = claim.at(k).args
    inner, known = each.assume(before)
    after, fact = _one_step_out(after), None
    powers = (t for t in subterms(before) if t.op == "pow" and t.args[1] == k and k not in t.args[0].free)
    if before.op == "le" and (power := next(powers, None)):
        with suppress(Refused):
            fact = _geometrically(inner, known, after, power, prove)
    return generalize(each, discharge(inner, fact or prove(inner, after)))


def _geometrically(scope: Scope, known: Fact, claim: Term, power: Term, prove: Prove) -> Fact:
    """A bound with a power c^k is compared with c times itself a step before, so that the power cancels."""
    (c, k), (small, large) = power.args, known.claim.args
    higher, product = b.power(c, b.add(k, 1)), b.mul(c, power)
    at_one, at_zero, stepped = (replace(claim.args[1], {higher: t}) for t in (b.ONE, b.ZERO, product))
    change = b.le(claim.args[0], b.add(b.mul(c, small), normal(b.sub(stepped, b.mul(c, large)))))
    parts = [(b.ONE, prove(scope, change)), (c, known)]
    same = b.eq(product, higher)
    cases = [elementary(scope, b.implies(case, same)) for case in (b.lt(0, c), b.le(c, 0))]
    return combine(scope, claim, [*parts, (b.sub(at_one, at_zero), algebra(scope, same, cases))])


def by_induction(scope: Scope, whole: Term, at: Term | None, prove: Prove) -> Fact:
    step = rules.induction(scope, whole)
    first, passing = rules.base_and_step(whole)
    parts = [prove(scope, first), _passed_on(scope, passing, prove)]
    fact = restate(scope, whole, [*parts, step])
    return fact if at is None else restate(scope, whole.at(at), [fact, rules.specialize(scope, whole, at)])
