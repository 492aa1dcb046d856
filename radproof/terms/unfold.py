"""From a term as written to its meaning: no notation, and binders over plain sets where possible."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from radproof.ops.base.entries import OPERATIONS
from radproof.ops.base.sorts import carrier
from radproof.ops.base.term import BINDERS, Term, bind, binder, fresh, replace, subterms
from radproof.terms import build as b


def unfold(t: Term) -> Term:
    """Remove notation. Take `sup`, `inf`, `forall` and `exists` through images, unions and products,
    a quantifier through a subset, one under a law to the law of what it reads,
    and a convex supremum through a hull. `t` has no loose variables."""
    return _through(_plain(t))


# Only the tests are cached. A cached term would come back with the bound names of an equal one.
@lru_cache(maxsize=1 << 16)
def _has_notation(t: Term) -> bool:
    return t.op == "notation" or any(map(_has_notation, t.args))


def _plain(t: Term) -> Term:
    if not _has_notation(t):
        return t
    return _plain(t.args[0]) if t.op == "notation" else t.with_args([_plain(arg) for arg in t.args])


def _join(t: Term) -> Callable[..., Term] | None:
    return OPERATIONS[t.op].over_union if t.op in BINDERS else None


@lru_cache(maxsize=1 << 16)
def _has_derived_domain(t: Term) -> bool:
    if _join(t) and t.domain.op in ("image", "union", "product", "subset", "hull", "push", "power"):
        return True
    return t.op != "var" and any(map(_has_derived_domain, t.args))


def _through(t: Term) -> Term:
    if not _has_derived_domain(t):
        return t
    if not t.args[-1].loose:
        t = t.with_args([_through(arg) for arg in t.args])
        if not _join(t):
            return t
    op, source = t.op, t.domain
    if join := _join(t):
        if source.op == "image":
            return _through(binder(op, source.name, source.domain, lambda x: t.at(source.at(x))))
        if source.op == "push":
            law, function, _ = source.args
            return _through(binder(op, t.name, law, lambda x: t.at(b.app(function, x))))
        if source.op == "union":
            return join(*(_through(t.with_args((part, t.args[1]))) for part in source.args))
        if source.op == "product":
            return _through(_nested(t, source.args, ()))
        if source.op == "subset" and op in ("forall", "exists"):
            join = b.implies if op == "forall" else b.conjunction
            return _through(binder(op, t.name, source.domain, lambda x: join(source.at(x), t.at(x))))
    variable, body = t.open()
    body = _through(body)
    closed = bind(op, variable, body)
    if source.op == "power" and _join(t) and (read := _only_point(variable, body)):
        point = fresh(t.name, source.args[0])
        return _through(bind(op, point, replace(body, {read: point})))
    if source.op == "hull" and _join(t) and _curves(body, variable, 1 if op in ("sup", "forall") else -1):
        return _through(closed.with_args((source.args[0], closed.args[1])))
    return closed


def _only_point(sample: Term, t: Term) -> Term | None:
    """The one point of a sample that a term reads, at a variable among its indices."""
    reads = [u for u in subterms(t) if u.op == "app" and u.args[0] == sample]
    is_plain = len(reads) == 1 and reads[0].args[1].op == "var"
    if is_plain and carrier(reads[0].args[1].domain) == carrier(sample.domain).args[0]:
        return None if sample in replace(t, {reads[0]: b.PI}).free else reads[0]
    return None


def _nested(t: Term, sets: tuple[Term, ...], chosen: tuple[Term, ...]) -> Term:
    if not sets:
        return t.at(b.tuple_of(*chosen))
    return binder(t.op, t.name, sets[0], lambda x: _nested(t, sets[1:], (*chosen, x)))


def _curves(t: Term, f: Term, way: int) -> bool:
    """Whether `t` is convex (way 1), concave (-1) or affine (0) in the function `f`.

    A claim counts as convex if it holds on a convex set, and as concave if it fails on one.
    """
    if f not in t.free:
        return True
    match t.op:
        case "app":
            return t.args[0] == f and f not in t.args[1].free
        case "add":
            return all(_curves(arg, f, way) for arg in t.args)
        case "mul":
            moving = [arg for arg in t.args if f in arg.free]
            fixed = [arg for arg in t.args if f not in arg.free]
            if any(arg.op != "num" for arg in fixed):
                way = 0
            elif sum(arg.data < 0 for arg in fixed) % 2:
                way = -way
            return len(moving) == 1 and _curves(moving[0], f, way)
        case "abs":
            return way == 1 and _curves(t.args[0], f, 0)
        case "pow":
            return way == 1 and t.args[1] == b.num(2) and _curves(t.args[0], f, 0)
        case "max" | "and" | "min" | "or":
            return way == (1 if t.op in ("max", "and") else -1) and all(_curves(x, f, way) for x in t.args)
        case "le" | "lt":
            return _curves(t.args[0], f, way) and _curves(t.args[1], f, -way)
        case "mean" | "sup" | "inf":
            kept = {"mean": way, "sup": 1, "inf": -1}[t.op]
            return way == kept and f not in t.domain.free and _curves(t.open()[1], f, way)
    return False
