"""Formulas as SMT-LIB text, and z3's answer. Only `unsat` is believed."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

from radproof.algebra import polynomials as poly
from radproof.algebra.exact import rounded
from radproof.algebra.formulas import Formula, polynomials
from radproof.algebra.polynomials import Monomial, Poly, Rational
from radproof.algebra.ranges import End, Range
from radproof.terms import Term
from radproof.threads import in_turn

# "linear" takes each monomial for a variable. "cells" is z3's complete procedure for real polynomials,
# and "core" its incomplete one, which copes with more variables.
Method = Literal["linear", "cells", "core"]

LINEAR_STEPS, QUICK_STEPS = 400_000, 20_000
# Past these, one step of nonlinear arithmetic can take minutes, and nothing interrupts it.
LARGEST_DEGREE, COEFFICIENT_BITS, MOST_ROOTS = 30, 512, 14
BOUND_BITS = 32
# z3 counts no steps inside some algebraic computations. These seconds of CPU only keep those from hanging.
# A replay has many more than the search had, since its machine may be slower.
SEARCH_SECONDS, REPLAY_SECONDS = 3.0, 60.0
_seconds = ContextVar("seconds", default=SEARCH_SECONDS)


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    token = _seconds.set(seconds)
    try:
        yield
    finally:
        _seconds.reset(token)


def checked(solver: Any, steps: int, assumed: Sequence[Any] = ()) -> Any:
    """z3's answer. Its clock is the wall's, so it is asked again if others took the time that it had."""
    import z3

    # `Solver.check` would convert each assumption in Python, which takes longer than the solving.
    array = (z3.Ast * len(assumed))(*(x.ast for x in assumed))
    wait = seconds = _seconds.get()
    while True:
        solver.set(rlimit=steps, timeout=math.ceil(1000 * wait), ctrl_c=False)
        wall, cpu = time.monotonic(), time.thread_time()
        code = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(assumed), array)
        starved = time.monotonic() - wall > 0.9 * wait and time.thread_time() - cpu < 0.9 * seconds
        if code != z3.Z3_L_UNDEF or not starved:
            return z3.CheckSatResult(code)
        wait *= 2


class System(NamedTuple):
    formulas: Sequence[Formula]
    span: Callable[[Monomial], Range]
    cleared: Callable[[Poly], Poly]
    whole: Collection[int]

    @property
    def linear(self) -> bool:
        terms = (term for p in polynomials(self.formulas) for term in p)
        return all(not term or (len(term) == 1 and term[0][1] == 1) for term in terms)


class Answer(NamedTuple):
    """`model` has a value near each atom's in a solution, if one was found."""

    impossible: bool
    model: dict[int, Fraction] | None
    steps: int


def _number(x: Rational) -> str:
    x = poly.writable(x)
    text = f"{abs(x.numerator)}.0" if x.denominator == 1 else f"(/ {abs(x.numerator)}.0 {x.denominator}.0)"
    return f"(- {text})" if x < 0 else text


def _outward(end: End, way: Callable[[Fraction], int]) -> str | None:
    """A bound no tighter than `end`, with few digits."""
    if isinstance(end, float):
        return None
    size = end.numerator.bit_length() - end.denominator.bit_length()
    if end.denominator.bit_length() > BOUND_BITS:
        end = rounded(end, BOUND_BITS, way, 2)
    return _number(end) if abs(size) < 1000 else None


class _Script:
    """A variable stands for a monomial if `linear`, and otherwise for the deepest root of an atom."""

    def __init__(self, system: System, linear: bool) -> None:
        self.system, self.linear = system, linear
        self.orders = poly.root_orders(polynomials(system.formulas))
        if not linear and sum(order > 1 for order in self.orders.values()) > MOST_ROOTS:
            raise poly.TooLarge
        self.names: dict[Monomial | Term, str] = {}
        self.lines: list[str] = []
        self.lines += [f"(assert {self.formula(formula)})" for formula in system.formulas]

    def variable(self, term: Monomial) -> str:
        if term not in self.names:
            name = f"x{len(self.names)}"
            whole = self.linear and len(term) == 1 and term[0][1] == 1 and term[0][0] in self.system.whole
            self.lines.append(f"(declare-const {name} {'Int' if whole else 'Real'})")
            name = self.names[term] = f"(to_real {name})" if whole else name
            span = self.system.span(term)
            if lo := _outward(span.lo, math.floor):
                self.lines.append(f"(assert ({'<' if span.lo_open else '<='} {lo} {name}))")
            if hi := _outward(span.hi, math.ceil):
                self.lines.append(f"(assert ({'<' if span.hi_open else '<='} {name} {hi}))")
        return self.names[term]

    def product(self, term: Monomial, c: Rational) -> str:
        if self.linear:
            return f"(* {_number(c)} {self.variable(term)})" if term else _number(c)
        degree = sum(e * self.orders[atom] for atom, e in term)
        if degree > LARGEST_DEGREE or (c.numerator * c.denominator).bit_length() > COEFFICIENT_BITS:
            raise poly.TooLarge
        factors = ["1.0"]
        for atom, e in term:
            order = self.orders[atom]
            factors += [self.variable(((atom, poly.ratio(1, order)),))] * int(e * order)
        return f"(* {_number(c)} {' '.join(factors)})"

    def formula(self, formula: Formula) -> str:
        op, body = formula
        if op in ("and", "or"):
            return f"({op} {' '.join(map(self.formula, body))})" if body else str(op == "and").lower()
        if op in ("holds", "fails"):
            if body not in self.names:
                self.names[body] = f"x{len(self.names)}"
                self.lines.append(f"(declare-const {self.names[body]} Bool)")
            return self.names[body] if op == "holds" else f"(not {self.names[body]})"
        p = body if self.linear else self.system.cleared(body)
        total = " ".join(self.product(term, c) for term, c in p.items())
        return f"({ {'ge': '>=', 'gt': '>', 'eq': '='}[op] } (+ 0.0 {total}) 0.0)"


class Solver:
    """A z3 context of its own, so that its answers depend on nothing that it was not asked."""

    def __init__(self) -> None:
        import z3

        self.z3, self.context, self.steps = z3, z3.Context(), 0

    def solve(self, system: System, method: Method, steps: int, seed: int = 0, model: bool = False) -> Answer:
        z3, script = self.z3, _Script(system, method == "linear")
        if method == "cells":
            cells = z3.With("nlsat", seed=seed, shuffle_vars=seed > 0, ctx=self.context)
            solver = z3.Then("simplify", "tseitin-cnf", cells, ctx=self.context).solver()
        else:
            solver = z3.SimpleSolver(ctx=self.context)
        solver.from_string("".join(script.lines))
        verdict = checked(solver, steps)
        before, self.steps = self.steps, solver.statistics().get_key_value("rlimit count")
        if verdict != z3.sat:
            return Answer(verdict == z3.unsat, None, self.steps - before)
        return Answer(False, self._values(script, solver.model()) if model else {}, self.steps - before)

    def _values(self, script: _Script, model: Any) -> dict[int, Fraction]:
        found = {}
        for atom, order in script.orders.items():
            if name := script.names.get(((atom, poly.ratio(1, order)),)):
                value = model.eval(self.z3.Real(name, self.context), model_completion=True)
                found[atom] = (
                    value.approx(40) if self.z3.is_algebraic_value(value) else value
                ).as_fraction() ** order
        return found


@cache
def _shared() -> Solver:
    return Solver()


@in_turn
def quickly_impossible(system: System) -> bool:
    """Whether z3 soon finds that the system has no solution.

    A new context costs more than most of these questions, so they share one. Its past can change how many
    steps an answer takes but not the answer, and a question that runs out of steps gets a new context.
    """
    methods: tuple[Method, ...] = ("linear",) if system.linear else ("linear", "cells")
    for method in methods:
        steps = LINEAR_STEPS if method == "linear" else QUICK_STEPS
        answer = _shared().solve(system, method, steps // 4)
        if not answer.impossible and answer.model is None:
            answer = Solver().solve(system, method, steps)
        if answer.impossible:
            return True
    return False
