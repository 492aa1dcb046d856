"""The sort of a term, and the set that its declarations put it in."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

from radproof.terms import build as b
from radproof.terms.term import Term

Sort = Literal["number", "claim", "point", "vector", "tuple", "function", "set", "law"]

CLAIMS = frozenset(
    {"true", "false", "le", "lt", "eq", "not", "and", "or", "implies", "forall", "exists", "lipschitz"}
)
LAWS = frozenset({"uniform", "gaussian", "power", "pair", "push"})
SETS = frozenset(
    {"interval", "finite", "indices", "product", "ball", "maps", "image", "subset", "union", "hull"}
    | {"posteriors", "laws", "classes", "spaces", "vector_spaces"}
)
_MEMBER_SORTS: dict[str, Sort] = {
    "interval": "number",
    "finite": "number",
    "indices": "number",
    "product": "tuple",
    "ball": "vector",
    "maps": "function",
    "posteriors": "law",
    "laws": "law",
    "classes": "set",
    "spaces": "set",
    "vector_spaces": "set",
}


def is_law(t: Term) -> bool:
    return t.op in LAWS or (t.op == "var" and t.domain.op in ("laws", "posteriors"))


def is_sample(t: Term) -> bool:
    """Whether this is a variable for a sample."""
    return t.op == "var" and t.domain.op == "power"


def carrier(domain: Term) -> Term:
    """The space of a law. A set is its own carrier."""
    match domain.op:
        case "notation":
            return carrier(domain.args[0])
        case "uniform":
            return domain.args[0]
        case "gaussian":
            return b.REALS
        case "power":
            return b.maps(b.indices(domain.args[1]), carrier(domain.args[0]))
        case "pair":
            return b.product(*map(carrier, domain.args))
        case "push":
            return domain.args[2]
        case "var" if is_law(domain):
            return carrier(domain.domain.args[0])
    return domain


@lru_cache(maxsize=1 << 14)
def envelope(members: Term) -> Term:
    """A plain set around a class or a derived set: for a class, `maps(domain, codomain)`."""
    members = carrier(members)
    match members.op:
        case "var" if members.domain.op == "classes":
            return envelope(members.domain.args[0])
        case "subset":
            return envelope(members.args[0])
        case "image":
            member, value = members.open()
            space = space_of(value)
            return widened(space) if member in space.free else space
        case "union":
            first, *others = map(envelope, members.args)
            return first if all(other == first for other in others) else widened(first)
        case "hull":
            space = envelope(members.args[0])
            return space if space.args[1].op == "interval" and not space.args[1].data[2] else widened(space)
    return members


@lru_cache(maxsize=1 << 12)
def widened(space: Term) -> Term:
    """The largest set whose members have the sort of this set's. A function keeps its domain."""
    space = envelope(space)
    match space.op:
        case "interval" | "finite" | "indices":
            return b.REALS
        case "ball":
            return space.args[0]
        case "product":
            return b.product(*map(widened, space.args))
        case "maps":
            return b.maps(space.args[0], widened(space.args[1]))
    return space


def space_of(t: Term) -> Term:
    """A plain set that holds the value of a term with no loose variables, by its declarations alone."""
    match t.op:
        case "var":
            return envelope(t.domain)
        case "notation":
            return space_of(t.args[0])
        case "app":
            return envelope(space_of(t.args[0]).args[1])
        case "proj":
            return envelope(space_of(t.args[0]).args[t.data])
        case "tuple":
            return b.product(*map(space_of, t.args))
        case "lam":
            point, value = t.open()
            space = space_of(value)
            return b.maps(carrier(t.domain), widened(space) if point in space.free else space)
        case "ite":
            first, second = space_of(t.args[1]), space_of(t.args[2])
            return first if first == second else widened(first)
        case "vadd" | "scale":
            return widened(space_of(t.args[-1]))
        case "vmean":
            return widened(space_of(t.open()[1]))
    return b.REALS


def member_sort(members: Term) -> Sort:
    """The sort of the members of a set."""
    space = envelope(members)
    if space.op == "var":
        return "vector" if space.domain.op == "vector_spaces" else "point"
    return _MEMBER_SORTS[space.op]


def sort_of(t: Term) -> Sort:
    """The sort of a term with no loose variables."""
    if t.op == "notation":
        return sort_of(t.args[0])
    if t.op in CLAIMS:
        return "claim"
    if t.op in LAWS:
        return "law"
    if t.op in SETS:
        return "set"
    return "function" if t.op == "lam" else member_sort(space_of(t))


def same_sort(first: Term, second: Term) -> bool:
    """Whether members of these two sets can stand in the same place."""
    first, second = widened(first), widened(second)
    if first.op == second.op and first.op in ("product", "maps"):
        return len(first.args) == len(second.args) and all(map(same_sort, first.args, second.args))
    return first == second


def factors(space: Term) -> tuple[Term, ...]:
    """The factors of a product, or the one set."""
    return space.args if space.op == "product" else (space,)


def spans_a_continuum(members: Term) -> bool:
    """Whether the set has a member for each choice of a number, a vector or a law."""
    if members.op in ("image", "union", "product", "maps"):
        return any(map(spans_a_continuum, members.args[:1] if members.op == "image" else members.args))
    return members.op in ("interval", "ball", "hull", "posteriors") or (
        members.op == "var" and members.domain.op == "vector_spaces"
    )
