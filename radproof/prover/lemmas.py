"""True claims that the core may add, each under the guards that make its terms defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from radproof.kernel import Fact, Scope
from radproof.kernel.defined import declared_in, inside
from radproof.kernel.evident import POSITIVE, is_whole, sign
from radproof.kernel.normal import normal
from radproof.kernel.scope import discharge, is_trivial, restate
from radproof.prover.outcome import Step
from radproof.terms import Term, build as b, carrier, factors, sort_of, space_of, widened


@dataclass(frozen=True, eq=False)
class Auxiliary:
    """`prove` gives the claim in a scope that assumes the guards. `remark` is what a reader is told."""

    claim: Term
    prove: Callable[[Scope], Fact]
    guards: tuple[Term, ...] = ()
    remark: Step | Callable[[], Step | None] | None = None  # A premise's may need its file to be loaded.

    source: Any = None  # the premise that it is an instance of
    is_analytic: bool = False  # The scalar prover knows it already.

    @property
    def told(self) -> list[Step]:
        return list(filter(None, [self.remark() if callable(self.remark) else self.remark]))

    @cached_property
    def guarded(self) -> Term:
        return b.implies(b.conjunction(*self.guards), self.claim) if self.guards else self.claim


def by_rule(claim: Term, rule: Callable[..., Fact], *args: Any, reason: str = "") -> Auxiliary:
    remark = Step("rule", reason, claim if claim.op in ("le", "lt", "eq") else None) if reason else None
    return Auxiliary(claim, lambda scope: rule(scope, *args), conditions(claim), remark)


def guarded(scope: Scope, lemma: Auxiliary) -> Fact:
    """That the lemma's guards imply its claim."""
    if not lemma.guards:
        return lemma.prove(scope)
    inner = scope.assume(b.conjunction(*lemma.guards))[0]
    return discharge(inner, lemma.prove(inner))


def elementary(scope: Scope, claim: Term) -> Fact:
    """A claim that follows from the laws alone."""
    return scope.demand(scope.admit(claim), "{0} is not shown", claim)


def pointwise(scope: Scope, relation: Term) -> Fact:
    """The same, in the very form given, which is what integrating needs."""
    return restate(scope, relation, [elementary(scope, relation)])


@lru_cache(maxsize=1 << 15)
def conditions(t: Term) -> tuple[Term, ...]:
    """What the closed parts of a term need to be defined, innermost first, unless the term guards them."""
    if t.op in ("var", "exists_absolutely"):
        return ()
    read = t.args[:1] if t.op in ("ite", "implies") else t.args[::2] if t.op == "iterate" else t.args
    inner = [c for arg in read for c in conditions(arg)]
    if t.op in ("and", "or"):
        inner = [c for c in inner if c not in t.args]
    own = () if t.loose else (c for c in _own_conditions(t) if not is_trivial(c))
    return tuple(dict.fromkeys((*inner, *own)))


def all_conditions(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(c for t in terms for c in conditions(t)))


def _own_conditions(t: Term) -> Iterator[Term]:
    if t.op == "log" and sign(t.args[0]) != POSITIVE:
        yield b.lt(0, t.args[0])
    elif t.op in ("covering", *b.COVERS) and sign(t.args[1]) != POSITIVE:
        yield b.lt(0, t.args[1])
    elif t.op == "pow" and sign(t.args[0]) != POSITIVE:
        base, exponent = t.args
        if not is_whole(exponent):
            yield (b.le if sign(exponent) == POSITIVE else b.lt)(0, base)
        elif not sign(exponent):
            yield b.lt(0, base) if sign(base) else b.negation(b.eq(base, 0))
    elif t.op == "indices" and sign(t.args[0]) != POSITIVE:
        yield b.le(1, t.args[0])
    elif t.op == "norm" and t.data == "p":
        yield b.le(1, t.args[1])
    elif t.op == "basis":
        yield from membership(t.args[1], b.indices(b.size_of(t.args[0]))) or ()
    elif t.op in ("iterate", "splice"):
        yield b.le(0, t.args[2])
    elif t.op == "app":
        yield from membership(t.args[1], space_of(t.args[0]).args[0]) or ()


def membership(t: Term, members: Term) -> Sequence[Term] | None:
    """Claims that put a term in a set, or None if its sort or its declaration rules that out."""
    members = carrier(members)
    if any(normal(known) == normal(members) for known in declared_in(t)):
        return ()
    if members.op == "union" and t.op == "var" and t.domain in members.args:
        return ()
    if members.op in ("subset", "hull"):
        outer = membership(t, members.args[0])
        return outer if outer is None or members.op == "hull" else [*outer, members.at(t)]
    if sort_of(t) in ("claim", "set", "law"):
        return None
    space = space_of(t)
    if normal(space) == normal(members):
        return ()
    if members.op == "var" and members.domain.op == "classes":
        return None
    if members.op == "product" and len(factors(space)) == len(members.args):
        parts = [membership(b.proj(t, k), part) for k, part in enumerate(members.args)]
        return None if None in parts else [c for part in parts for c in part or ()]
    if widened(space) != widened(members) or members.op not in (
        "interval",
        "indices",
        "finite",
        "ball",
        "matrices",
        "var",
        "maps",
    ):
        return None
    needs_whole = members.op == "indices" or (members.op == "interval" and members.data[2])
    if needs_whole and not is_whole(t):
        return None
    claim = inside(t, members)
    return [c for c in (claim.args if claim.op == "and" else (claim,)) if not is_trivial(c)]
