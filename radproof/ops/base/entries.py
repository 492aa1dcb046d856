"""The registry: one entry for each operation, with all that is known of it. An entry is its constructor too.

A part with a default is safe to leave out: less is then proved, but nothing false.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, Literal

from radproof.ops.base.duties import BOUNDED, UNBOUNDED, Growth, Need, Size
from radproof.ops.base.surface import Form
from radproof.ops.base.term import BINDERS, UNORDERED, Term, Value, num

Sort = Literal["number", "claim", "point", "vector", "tuple", "function", "set", "law"]
Conditions = Callable[[Term, Need], object]
Grows = Callable[[Term, Size], Growth]
Test = Callable[[Term], bool]

OPERATIONS: dict[str, Operation] = {}
CLAIMS: dict[str, ClaimOp] = {}
VALUES: dict[str, ValueOp] = {}
SETS: dict[str, SetOp] = {}
LAWS: dict[str, LawOp] = {}

# In `takes`, the sorts of the arguments are a pattern in their initials, with k for a `standing` set.
ANY_VALUE = "[npvtf]"
REALS = Term("interval", (Term("infinity", (), -1), Term("infinity", (), 1)), (True, True, False))


class Sign(IntEnum):
    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2


def always(*_: object) -> bool:
    return True


def never(*_: object) -> bool:
    return False


def bounded(t: Term, size: Size) -> Growth:
    return BOUNDED


def unbounded(t: Term, size: Size) -> Growth:
    return UNBOUNDED


def polynomial(t: Term, size: Size) -> Growth:
    """No faster than a polynomial in its arguments, away from its pole."""
    growth = size.of(*t.args)
    if (near_zero := pole(t)) is not None:
        size.away_from_zero(near_zero)
    return growth


def fast(t: Term, size: Size) -> Growth:
    """Bounded if its arguments are, away from its pole."""
    return UNBOUNDED if polynomial(t, size) else BOUNDED


def pole(t: Term) -> Term | None:
    """The argument near whose zero the operation may be unbounded."""
    entry = VALUES.get(t.op)
    return entry.pole(t) if entry and entry.pole else None


def is_arithmetic(op: str) -> bool:
    """Whether the operation makes a number from numbers alone."""
    return op in VALUES and VALUES[op].sort == "number" and VALUES[op].takes in ("n", "nn", "n+")


@dataclass(eq=False, repr=False)
class Operation:
    table: ClassVar[dict[str, Any]] = OPERATIONS

    name: str
    meaning: str
    _: KW_ONLY
    takes: str | None  # None if a term of it is never defined
    defined: Conditions  # what more it needs, once its arguments are defined and of those sorts
    growth: Grows
    form: Form | Callable[[Term], Form] | None  # None if `printing` sets it together with its neighbours
    sort: Sort | None = None  # None if that is the sort of its space's members
    sympy: str | None = None  # the name in sympy that spells it
    binds: bool = False  # its arguments are a domain and a body
    unordered: bool = False
    associative: bool = False
    unit: Term | None = None
    reads: Conditions | None = None  # its arguments are defined where it reads them; by default, everywhere
    definition: Callable[[Term], Term] | None = None  # the same in other operations
    needs: Callable[[Term], Sequence[Term]] = lambda t: t.args  # the parts that must exist if it does
    over_union: Callable[..., Term] | None = None  # a binder over a union, from those over its parts

    def __post_init__(self) -> None:
        if self.name in OPERATIONS:
            raise ValueError(f"there are two operations named {self.name}")
        OPERATIONS[self.name] = self.table[self.name] = self
        BINDERS.update([self.name] * self.binds)
        UNORDERED.update([self.name] * self.unordered)

    @property
    def averages(self) -> bool:
        """Whether it binds a draw, so that its law matters and not just the law's space."""
        return self.binds and (self.takes or "").startswith("l")

    def __call__(self, *args: Value, data: Any = None) -> Term:
        name, unit = self.name, self.unit
        if not self.associative:
            return Term(name, [*map(num, args)], data)
        flat = [t for arg in map(num, args) for t in (arg.args if arg.op == name else (arg,)) if t != unit]
        if not flat and unit is not None:
            return unit
        return flat[0] if len(flat) == 1 else Term(name, flat)


@dataclass(eq=False, repr=False, kw_only=True)
class ClaimOp(Operation):
    table = CLAIMS

    sort: Sort = "claim"
    growth: Grows = bounded


@dataclass(eq=False, repr=False, kw_only=True)
class ValueOp(Operation):
    """A number, a point, a vector, a tuple or a function."""

    table = VALUES

    space: Callable[[Term], Term]  # a plain set that holds it, by its variables' declarations alone
    sign: Sign | Callable[[Term], int] = Sign.UNKNOWN  # wherever it is defined
    whole: Test = never
    pole: Callable[[Term], Term | None] | None = None  # needed if it is unbounded on some bounded set


@dataclass(eq=False, repr=False, kw_only=True)
class NumberOp(ValueOp):
    sort: Sort = "number"
    space: Callable[[Term], Term] = lambda t: REALS
    sign: Sign | Callable[[Term], int] = field()  # A number must say these two.
    whole: Test = field()


@dataclass(eq=False, repr=False, kw_only=True)
class SetOp(Operation):
    table = SETS

    sort: Sort = "set"
    members: Sort | Callable[[Term], Term]  # their sort if the set is plain, or else a plain set around it
    inhabited: Conditions
    member_growth: Grows  # of one member that is held fixed
    widened: Callable[[Term], Term] | None = None  # the largest plain set of that sort, if it is not this
    inside: Callable[[Term, Term], Term] | None = None  # the claim that a term of that sort is in its range
    contains: Callable[[Term, Term, Need], object] | None = None  # conditions that put a term in it
    finite: Callable[[Term, Test], bool] = never  # given the same test for other sets
    continuum: Test = always  # it may have a member for each real number
    standing: Test = never  # it carries a standing hypothesis: it only declares variables
    points: Sort = "point"  # if its members are spaces, the sort of theirs


@dataclass(eq=False, repr=False, kw_only=True)
class LawOp(Operation):
    table = LAWS

    sort: Sort = "law"
    carrier: Callable[[Term], Term]  # its space, likely points or not
