"""The one immutable tree that every room works on, with substitution that cannot capture.

Bound variables are de Bruijn indices, so terms that differ only in their bound names are equal. So
are sums, products and the like that differ only in order. Names and order are kept for print.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

# Each operation's entry adds its name to these, if it belongs there.
BINDERS: set[str] = set()
UNORDERED: set[str] = set()

Kind = Literal[
    "named",  # an object of a statement
    "symbol",  # a sympy symbol, whose domain is its assumptions
    "plain symbol",  # a sympy symbol with no assumptions, which is taken to be real
    "unknown",  # a constant to derive
    "fresh",  # equal to no other in this process
    "local",  # a binder's variable, numbered by the terms around it
    "fixed",  # a scope's variable in a proof
    "meta",  # a premise's variable, which matching gives a value
    "share",  # an event's share of a confidence level
]


class Identity(NamedTuple):
    """What, with its domain, tells a variable from all others."""

    kind: Kind
    label: str | int


_NOTHING: frozenset[Term] = frozenset()
_serials = itertools.count(1)


class Term:
    """A node: an operation, its arguments, and plain `data` such as a number's value.

    `hint` matters to print alone (a bound variable's name) and takes no part in equality.
    `key` is a 128-bit digest of everything else: it is the same in every process.
    `free` holds the free variables, with those that their domains mention.
    """

    __slots__ = ("_hash", "_last", "args", "data", "free", "hint", "key", "loose", "op")

    def __init__(self, op: str, args: Sequence[Term] = (), data: Any = None, hint: Any = None) -> None:
        self.op, self.args, self.data, self.hint = op, tuple(args), data, hint
        keys = [arg.key for arg in args]
        if op in UNORDERED:
            keys.sort()
        # In hexadecimal, because Python refuses to write a very long integer in decimal.
        head = (
            op
            if data is None
            else f"{data.numerator:x}/{data.denominator:x}"
            if op == "num"
            else f"{op} {data!r}"
        )
        self.key: bytes = blake2b(f"{len(keys)} {head}".encode() + b"".join(keys), digest_size=16).digest()
        self._hash = int.from_bytes(self.key[:7])
        free, loose = _NOTHING, data + 1 if op == "bound" else 0
        for arg in args:
            if arg.free and arg.free is not free:
                free = free | arg.free if free else arg.free
            if arg.loose > loose:
                loose = arg.loose
        if op in BINDERS:
            loose = max(args[0].loose, args[1].loose - 1)
        elif op == "notation":
            free = args[0].free
        elif op == "var":
            if loose:
                raise ValueError(f"{hint} is free, but its domain mentions a bound variable")
            free = free | {self}
        self.free: frozenset[Term] = free
        self.loose: int = loose
        self._last: tuple[Term, Term] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data, self.hint)

    def __repr__(self) -> str:
        if self.op == "var":
            return str(self.hint)
        if self.op == "num":
            return str(self.data)
        parts = [*map(repr, self.args), *([] if self.data is None else [repr(self.data)])]
        return f"{self.op}({', '.join(parts)})"

    @property
    def name(self) -> str:
        """A variable's name, or that of a binder's variable."""
        return str(self.hint)

    @property
    def kind(self) -> Kind | None:
        """A variable's kind. No other term has one."""
        return self.data.kind if self.op == "var" else None

    @property
    def domain(self) -> Term:
        """The set or law that a variable, or a binder's variable, ranges over."""
        return self.args[0]

    def with_args(self, args: Sequence[Term]) -> Term:
        """The same node over other arguments. An applied lambda or a projected tuple is reduced."""
        if self.op == "app" and args[0].op == "lam":
            return args[0].at(args[1])
        if self.op == "proj" and args[0].op == "tuple":
            return args[0].args[int(self.data)]
        return Term(self.op, args, self.data, self.hint)

    def at(self, value: Term) -> Term:
        """A binder's body with `value` for its variable."""

        def put(t: Term, depth: int) -> Term:
            if t.loose <= depth:
                return t
            if t.op == "bound":
                return _shifted(value, depth, 0) if t.data == depth else Term("bound", (), t.data - 1)
            return _descend(t, depth, put)

        # A binder is mostly opened at one variable, again and again.
        last = self._last
        if last is None or last[0].key != value.key or last[0].hint != value.hint:
            last = self._last = value, put(self.args[1], 0)
        return last[1]

    def open(self) -> tuple[Term, Term]:
        """A new variable, equal to no other, and a binder's body in terms of it."""
        variable = fresh(self.name, self.domain)
        return variable, self.at(variable)


Value = Term | int | Fraction


def num(value: Value) -> Term:
    return value if isinstance(value, Term) else _rational(value)


@lru_cache(maxsize=4096)
def _rational(value: int | Fraction) -> Term:
    return Term("num", (), Fraction(value))


def _descend(t: Term, depth: int, visit: Callable[[Term, int], Term]) -> Term:
    if t.op in BINDERS:
        return Term(t.op, (visit(t.args[0], depth), visit(t.args[1], depth + 1)), t.data, t.hint)
    return t.with_args([visit(arg, depth) for arg in t.args])


def _shifted(term: Term, by: int, depth: int) -> Term:
    if term.loose <= depth or not by:
        return term
    if term.op == "bound":
        return Term("bound", (), term.data + by)
    return _descend(term, depth, lambda t, d: _shifted(t, by, d))


def var(name: str, domain: Term, kind: Kind = "named", label: str | int | None = None) -> Term:
    """The variable of this domain, kind and label. By default its label is its name."""
    return Term("var", (domain,), Identity(kind, name if label is None else label), name)


def fresh(name: str, domain: Term) -> Term:
    """A variable equal to no other in this process."""
    return var(name, domain, "fresh", next(_serials))


def local(name: str, domain: Term, *beside: Term) -> Term:
    """A variable that is free in none of these terms. It depends on them alone, so results can be cached."""
    levels = (x.data.label for t in (domain, *beside) for x in t.free if x.data.kind == "local")
    return var(name, domain, "local", 1 + max(levels, default=0))


def opened(t: Term, *beside: Term) -> tuple[Term, Term]:
    """A binder's `local` variable, and its body in terms of that."""
    x = local(t.name, t.domain, t, *beside)
    return x, t.at(x)


def bind(op: str, variable: Term, body: Term) -> Term:
    """The binder `op` over the variable's domain."""

    def close(t: Term, depth: int) -> Term:
        if variable not in t.free:
            return t
        return Term("bound", (), depth) if t == variable else _descend(t, depth, close)

    return Term(op, (variable.domain, close(body, 0)), None, variable.hint)


def bind_all(op: str, variables: Sequence[Term], body: Term) -> Term:
    """The binder `op` over each variable, the first outermost."""
    for x in reversed(variables):
        body = bind(op, x, body)
    return body


def binder(op: str, name: str, domain: Term, body: Callable[[Term], Term]) -> Term:
    """The binder `op` over `domain`, with its body given as a Python function."""
    variable = fresh(name, domain)
    return bind(op, variable, body(variable))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free variables, all at once, in the domains of the other variables too."""
    done: dict[int, Term] = {}

    def put(t: Term) -> Term:
        if t.free.isdisjoint(values):
            return t
        if t.op == "var" and t in values:
            return values[t]
        if id(t) not in done:
            done[id(t)] = t.with_args([put(arg) for arg in t.args])
        return done[id(t)]

    return put(term)


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for whole subterms, outermost first. Variables' domains stay as they are."""
    if term in values:
        return values[term]
    if term.op == "var" or not term.args:
        return term
    args = [replace(arg, values) for arg in term.args]
    return term if all(new is old for new, old in zip(args, term.args, strict=True)) else term.with_args(args)


def subterms(term: Term) -> Iterator[Term]:
    """Each distinct subterm, outermost first. Those under a binder may have `loose` variables."""
    seen, stack = set(), [term]
    while stack:
        t = stack.pop()
        if t not in seen:
            seen.add(t)
            yield t
            if t.op != "var":
                stack.extend(reversed(t.args))


def variables(terms: Iterable[Term]) -> tuple[Term, ...]:
    """The free variables in order of appearance, each after those that its domain mentions."""
    found: dict[Term, None] = {}

    def visit(t: Term) -> None:
        if not t.free <= found.keys():
            for arg in t.args[:1] if t.op == "notation" else t.args:
                visit(arg)
            if t.op == "var":
                found[t] = None

    for term in terms:
        visit(term)
    return tuple(found)
