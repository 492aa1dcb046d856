"""A term that a tactic made, without what no person would leave in it.

Its value stays the same wherever it is defined, which the kernel has shown it to be under the hypotheses. A
statement is never polished, and nothing cancels in a product that it has.
"""

from __future__ import annotations

from collections.abc import Iterable

from radproof.printing.draws import is_at_most, own_law
from radproof.printing.names import is_anonymous, visible
from radproof.printing.regroup import is_negative, negated
from radproof.terms import BINDERS, OPERATIONS, Term, bind, build as b, fresh, unfold

_OPPOSITES = {"mean": "mean", "sup": "inf", "inf": "sup"}


def polished(t: Term, written: Iterable[Term] = ()) -> Term:
    """`written` are the user's terms, whose notation is put back where its meaning appears."""
    parts = list(visible(written))
    known = {unfold(x): x for x in parts if x.op == "notation" and not x.loose}
    return _polished(t, known | {x: x for x in parts if x.op == "mul"})


def _polished(t: Term, known: dict[Term, Term]) -> Term:
    if t.op == "var" or t.loose or (t.op == "mul" and known.get(t) == t):
        return t
    if t.op == "notation" and is_anonymous(t):
        return _polished(t.args[0], known)
    if t.op == "notation":
        return t.with_args([t.args[0], *(_polished(arg, known) for arg in t.args[1:])])
    t = _binder(t, known) if t.op in BINDERS else _arithmetic(t, [_polished(arg, known) for arg in t.args])
    return known.get(unfold(t), t) if t.op in BINDERS else t


def _arithmetic(t: Term, parts: list[Term]) -> Term:
    """The term with these arguments, and with each minus sign as far out as it goes."""
    match t.op:
        case "add":
            return b.add(*parts)
        case "and":
            return b.conjunction(*dict.fromkeys(parts))
        case "mul":
            return _product(parts)
        case "max" | "min" if all(map(is_negative, parts)):
            return b.neg((b.minimum if t.op == "max" else b.maximum)(*map(negated, parts)))
        case "pow" if is_negative(parts[0]) and parts[1].op == "num" and parts[1].data % 2 == 0:
            return b.power(negated(parts[0]), parts[1])
        case "pow" if parts[0].op == "pow" and _is_count(parts[0].args[1]) and _is_count(parts[1]):
            return b.power(parts[0].args[0], parts[0].args[1].data * parts[1].data)
        case "card" if parts[0].op == "indices":
            return parts[0].args[0]
        # What is read of a sequence's first points is read of the sequence.
        case "app" | "splice" if parts[0].op == "splice" and is_at_most(parts[-1], parts[0].args[2]):
            return t.with_args([parts[0].args[0], *parts[1:]])
    return t.with_args(parts)


def _is_count(t: Term) -> bool:
    return t.op == "num" and t.data.denominator == 1 and t.data > 0


def _product(parts: list[Term]) -> Term:
    if b.ZERO in parts:
        return b.ZERO
    for x in [x for x in parts if x.op == "pow" and x.args[1].op == "num" and x.args[1].data < 0]:
        if (inverse := b.power(x.args[0], -x.args[1].data)) in parts and x in parts:
            parts.remove(x)
            parts.remove(inverse)
    signs = [is_negative(part) for part in parts]
    if sum(signs) < 2:
        return b.mul(*parts)
    sizes = [negated(part) if sign else part for part, sign in zip(parts, signs, strict=True)]
    return b.mul((-1) ** sum(signs), *sizes)


def _binder(t: Term, known: dict[Term, Term]) -> Term:
    source = t.domain
    if source.op == "image" and (t.op == "image" or OPERATIONS[t.op].over_union):
        member, value = source.open()
        return _polished(bind(t.op, member, t.at(value)), known)
    # A premise's name for its hidden draw means nothing under a law that is shown.
    name = "z" if t.name.startswith("omega_") and own_law(source) is None else t.name
    variable = fresh("i" if t.op == "lam" and source.op == "indices" else name, source)
    body = _polished(t.at(variable), known)
    if t.op == "mean" and variable not in body.free:
        return body
    if t.op in _OPPOSITES and is_negative(body):
        return b.neg(_polished(bind(_OPPOSITES[t.op], variable, negated(body)), known))
    return bind(t.op, variable, body)
