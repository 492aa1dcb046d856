"""The duty to show each term defined, and each member a member. The entries in `ops` give the conditions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from radproof import terms
from radproof.kernel import means
from radproof.kernel.bounded import check_bounded
from radproof.kernel.covers import check_few
from radproof.kernel.evident import is_kind as is_kind
from radproof.kernel.normal import normal
from radproof.kernel.pieces import along
from radproof.kernel.scope import Refused, Scope, require
from radproof.ops.base.entries import SETS
from radproof.ops.base.sorts import OUTSIDE
from radproof.ops.functions import replaced as replaced
from radproof.ops.sets import inside as inside
from radproof.terms import (
    BINDERS,
    OPERATIONS,
    Term,
    build as b,
    carrier,
    is_class,
    is_law,
    is_plainly_bounded,
    ranging,
    sort_of,
    space_of,
    widened,
)


def check(scope: Scope, t: Term) -> None:
    """Raise `Refused` unless the unfolded term is defined for all values that the scope allows."""
    if t.op == "var":
        return
    entry, need, arguments = OPERATIONS.get(t.op), _Need(scope), t.args
    if entry is None or entry.takes is None:
        raise Refused("{0} has no value", t)
    if t.op in BINDERS:
        scope.admit(t.domain)
        inner, x = scope.fix(t.name, ranging(t))
        arguments = t.domain, _admit_body(inner, t, t.at(x))
    elif entry.reads:
        entry.reads(t, need)
    else:
        for argument in arguments:
            scope.admit(argument)
    require(re.fullmatch(entry.takes, "".join(map(_initial, arguments))), "{0} mixes sorts", t)
    entry.defined(t, need)


def _admit_body(scope: Scope, binder: Term, body: Term) -> Term:
    """An inner mean of an unbounded chain exists almost surely once the whole chain does, by Fubini."""
    if binder.op == body.op == "mean" and not is_plainly_bounded(binder, but_for_poles=True):
        require(is_law(body.domain), "{0} mixes sorts", body)
        inner, x = scope.fix(body.name, body.domain)
        require(sort_of(_admit_body(inner, binder, body.at(x))) == "number", "{0} mixes sorts", body)
        return body
    return scope.admit(body)


def check_exists(scope: Scope, t: Term) -> None:
    """It is bounded, or else each piece that its normal form takes apart is shown to exist."""
    first = None
    if is_plainly_bounded(t, but_for_poles=True):
        try:
            return check_bounded(scope, t)
        except Refused as refusal:
            first = refusal
    if t.op == "vmean":
        scope, w = scope.fix("w", space_of(t))
        t = along(t, w)
    try:
        for piece in (t,) if t.op in ("sup", "inf") else means.pieces(t):
            scope.demand(scope.admit(b.existing(piece)), "{0} may not exist", piece)
    except Refused as refusal:
        raise first or refusal from None
    return None


def _initial(t: Term) -> str:
    """That of the term's sort, or k for a kind."""
    sort = sort_of(t)
    return "k" if is_kind(t) or (sort == "law" and not is_law(t)) else sort[0]


def assume_all(scope: Scope, claims: Sequence[Term]) -> Scope:
    """Assume the claims, in an order in which each is defined given those before."""
    if not claims:
        return scope
    refusals = []
    for k, claim in enumerate(claims):
        try:
            inner = scope.assume(claim)[0]
        except Refused as refusal:
            refusals.append(refusal)
        else:
            return assume_all(inner, [*claims[:k], *claims[k + 1 :]])
    raise refusals[0]


def definition(t: Term) -> Term:
    """What an admitted `growth`, `sensitivity` or the like means, in other operations."""
    rule = OPERATIONS[t.op].definition
    if rule is None:
        raise Refused("{0} has no definition", t)
    return rule(t)


def is_finite(scope: Scope, members: Term) -> bool:
    """Whether the set is finite by its shape, or by the standing hypotheses."""
    counts = scope.setting.finite
    forms = (members, normal(members)) if members.op == "image" else (members,)
    return any(
        terms.is_finite(t, lambda part: bool(counts) and normal(b.card(part)) in counts) for t in forms
    )


def check_inhabited(scope: Scope, members: Term) -> None:
    """An admitted set has a member. A declared set has one, and so has a law's space."""
    if members.op in SETS:
        SETS[members.op].inhabited(members, _Need(scope))


def supersets(members: Term) -> list[Term]:
    """The set, and those that it is declared to lie in."""
    members = carrier(members)
    if members.op == "subset":
        return [members, *supersets(members.domain)]
    return [members, *supersets(members.domain.args[0])] if is_class(members) else [members]


def declared_in(t: Term) -> list[Term]:
    """The sets that a variable, a factor of one, or a map's value is declared to lie in."""
    if t.op == "app" and t.args[0].op == "var" and t.args[0].domain.op == "maps":
        return supersets(t.args[0].domain.args[1])
    if t.op == "proj":
        products = (members for members in declared_in(t.args[0]) if members.op == "product")
        return [known for members in products for known in supersets(members.args[t.data])]
    return supersets(t.domain) if t.op == "var" else []


def check_member(scope: Scope, t: Term, members: Term) -> None:
    """An admitted term lies in an admitted set. A function's boundedness is not looked at here."""
    members = carrier(members)
    if any(normal(known) == normal(members) for known in declared_in(t)):
        return
    if t.op == "ite" and sort_of(t) != "number":
        check_member(scope.assume(t.args[0])[0], t.args[1], members)
        check_member(scope.assume(b.negation(t.args[0]))[0], t.args[2], members)
        return
    require(sort_of(t) not in ("claim", "set", "law"), OUTSIDE, t, members)
    if t.op in ("app", "proj") and space_of(t) == members:
        return
    if t.op == "some" and t.args[0] == members:
        return
    if t.op == "splice" and members.op == "maps":
        check_member(scope, t.args[0], members)
        check_member(scope, t.args[1], members)
        return
    if members.op in SETS and (contains := SETS[members.op].contains):
        contains(t, members, _Need(scope))
    else:
        require(members.op == "var" and widened(space_of(t)) == members, OUTSIDE, t, members)


class _Need(NamedTuple):
    """The `Need` of `ops/base/duties.py`, which says what each method means."""

    scope: Scope

    def that(self, condition: object, cause: str, *terms: Term) -> None:
        require(condition, cause, *terms)

    def shown(self, claim: Term, cause: str, *terms: Term) -> None:
        self.scope.demand(claim, cause, *terms)

    def defined(self, t: Term) -> Term:
        return self.scope.admit(t)

    def equal(self, terms: Sequence[Term], cause: str, *shown: Term) -> None:
        require(len(set(map(normal, terms))) == 1, cause, *shown)

    def inhabited(self, *sets: Term) -> None:
        for members in sets:
            check_inhabited(self.scope, members)

    def member(self, t: Term, members: Term) -> None:
        check_member(self.scope, t, members)

    def finite(self, members: Term, shown: Term) -> None:
        require(is_finite(self.scope, members), "{0} may be infinite", shown)

    def counted(self, count: Term) -> None:
        if count.op in b.COVERS:
            check_few(self.scope, count, lambda members: is_finite(self.scope, members), check_member)
        else:
            require(normal(count) in self.scope.setting.finite, "{0} may be infinite", count)

    def bounded(self, t: Term) -> None:
        check_bounded(self.scope, t)

    def exists(self, t: Term) -> None:
        check_exists(self.scope, t)

    def assuming(self, *claims: Term) -> _Need:
        return _Need(assume_all(self.scope, claims))

    def for_any(self, name: str, domain: Term) -> tuple[_Need, Term]:
        return self.for_almost_any(name, carrier(domain))

    def for_almost_any(self, name: str, domain: Term) -> tuple[_Need, Term]:
        inner, x = self.scope.fix(name, domain)
        return _Need(inner), x
