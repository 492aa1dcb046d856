"""Claims in normal form as SMT-LIB text, and z3's answer. Only `unsat` is believed.

Each atom is a variable, with what its outermost operation says of it. Those constraints can be met whatever
the values of its arguments, so they assume nothing of a term that is undefined where a guard fails.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from radproof.algebra.smt import checked
from radproof.kernel.evident import POSITIVE, is_whole, sign
from radproof.kernel.normal import normal, poly, square_of, times
from radproof.kernel.polynomial import Monomial, Poly, as_term, merged, product_term
from radproof.terms import Term, build as b, sort_of

DEEPEST_ROOT, HIGHEST_POWER, LONGEST_NUMBER = 6, 12, 2000


class Answer(NamedTuple):
    """`needed` has some of the claims that exclude each other, if any do."""

    needed: list[str] | None
    has_model: bool


def _number(x: Fraction) -> str:
    text = f"{abs(x.numerator)}.0" if x.denominator == 1 else f"(/ {abs(x.numerator)}.0 {x.denominator}.0)"
    return f"(- {text})" if x < 0 else text


class _Curved(str):
    """A constraint that multiplies variables."""


def _unless_zero(divisors: Iterable[str], equation: str) -> _Curved:
    return _Curved(f"(=> (and true {' '.join(f'(not (= {y} 0.0))' for y in divisors)}) {equation})")


class Encoding:
    """Each name has its `definition`, and `uses` the names that stand in that."""

    def __init__(self) -> None:
        self._names: dict[Term | Monomial, str] = {}
        self.definitions: dict[str, tuple[str, list[str]]] = {}
        self._using: list[str] = []
        self.curved: dict[str, str] = {}
        self.whole: set[str] = set()

    def _named(self, key: Any, sort: str, constraints: Any) -> str:
        if key not in self._names:
            name = self._names[key] = f"x{len(self._names)}"
            outer, self._using = self._using, []
            try:
                stated = constraints(name)
            except BaseException:
                self._names[key] = f"{name}_"  # It stays a variable of which nothing is known.
                self.definitions[f"{name}_"] = f"(declare-const {name}_ {sort})", []
                raise
            finally:
                used, self._using = self._using, outer
            linear, curved = (
                "".join(f"(assert {c})" for c in stated if type(c) is kind) for kind in (str, _Curved)
            )
            self.definitions[name] = f"(declare-const {name} {sort}){linear}", used
            self.curved |= {name: curved} if curved else {}
        name = self._names[key]
        if name not in self.definitions:  # It is met inside its own definition, where nothing is known of it.
            name = f"{name}_"
            self.definitions[name] = f"(declare-const {name} {sort})", []
        self._using.append(name)
        return name

    def claim(self, t: Term) -> str:
        return self._named(t, "Bool", lambda name: [f"(= {name} {form})" for form in self._forms(t)])

    def _forms(self, t: Term) -> list[str]:
        """Formulas that each say just what the claim does."""
        if t.op in ("true", "false"):
            return [t.op]
        if t.op in ("and", "or", "not", "implies"):
            return [f"({t.op.replace('implies', '=>')} {' '.join(map(self.claim, t.args))})"]
        if t.op in ("le", "lt") or (t.op == "eq" and sort_of(t.args[0]) == "number"):
            p, relation = poly(b.sub(*t.args)), {"le": "<=", "lt": "<", "eq": "="}[t.op]
            forms = [f"({relation} {self._sum(q)} 0.0)" for q in (p, _cleared(p)) if q is not None]
            if len(p) > 1 and t.op != "eq" and is_whole(as_term(p)):
                forms.append(f"(< {self._sum(p)} 1.0)" if t.op == "le" else f"(<= {self._sum(p)} (- 1.0))")
            return forms
        return [] if normal(t) == t else [self.claim(normal(t))]

    def _sum(self, p: Poly) -> str:
        if any(
            max(c.numerator.bit_length(), c.denominator.bit_length()) > LONGEST_NUMBER for c in p.values()
        ):
            raise OverflowError
        return f"(+ 0.0 {' '.join(f'(* {_number(c)} {self._product(m)})' for m, c in p.items())})"

    def _value(self, t: Term) -> str:
        return self._sum(poly(t))

    def _product(self, monomial: Monomial) -> str:
        if not monomial:
            return "1.0"
        return self._named(monomial, "Real", lambda name: self._of_product(name, monomial))

    def _of_product(self, x: str, monomial: Monomial) -> list[str]:
        whole = product_term(monomial)
        known = [f"({'>' if sign(whole) == POSITIVE else '>='} {x} 0.0)"] if sign(whole) else []
        if len(monomial) == 1 and monomial[0][1] == 1:
            return known + self._of_atom(x, whole)
        for t, k in monomial:
            if k == 1 and (t.op == "ite" or (t.op == "max" and len(t.args) == 2)):
                test, *branches = t.args if t.op == "ite" else (b.le(*t.args[::-1]), *t.args)
                rest = {merged((*monomial, (t, -1))): Fraction(1)}
                if not any(map(_divisors, (rest, *map(poly, branches)))):
                    first, second = (self._sum(times(poly(branch), rest)) for branch in branches)
                    return [*known, f"(= {x} (ite {self.claim(test)} {first} {second}))"]
        if sum(abs(k) for _, k in monomial) > HIGHEST_POWER:
            return known
        top, bottom = (
            [self._product(((t, 1),)) for t, k in monomial for _ in range(way * k)] for way in (1, -1)
        )
        return [*known, _unless_zero(bottom, f"(= (* {x} {' '.join(bottom)}) (* 1.0 {' '.join(top)}))")]

    def _of_atom(self, x: str, t: Term) -> list[str]:
        known = []
        if is_whole(t):
            known += [f"(or (<= {x} {n}.0) (>= {x} {n + 1}.0))" for n in (0, 1)]
        match t.op:
            case "ite":
                first, second = map(self._value, t.args[1:])
                known.append(f"(= {x} (ite {self.claim(t.args[0])} {first} {second}))")
            case "max":
                options = [self._value(arg) for arg in t.args]
                known += [f"(<= {y} {x})" for y in options]
                known.append(f"(or {' '.join(f'(<= {x} {y})' for y in options)})")
            case "floor":
                self.whole.add(x)
                known.append(f"(and (<= {x} {(y := self._value(t.args[0]))}) (< {y} (+ {x} 1.0)))")
            case "norm" if t.data == 2:
                square = poly(b.dot(t.args[0], t.args[0]))
                divisors = map(self._value, dict.fromkeys(_divisors(square)))
                known.append(_unless_zero(divisors, f"(= (* {x} {x}) {self._sum(square)})"))
            case "pow" if t.args[1].op == "num":
                known += self._of_power(x, t.args[0], t.args[1].data)
        return known

    def _of_power(self, x: str, base: Term, exponent: Fraction) -> list[str]:
        n, d = exponent.numerator, exponent.denominator
        if d > DEEPEST_ROOT or abs(n) > HIGHEST_POWER:
            return []
        y = self._value(base)
        if n == 1:
            positive = f"(=> (>= {y} 0.0) (= (> {x} 0.0) (> {y} 0.0)))"
            return [positive, _Curved(f"(=> (>= {y} 0.0) (= (* {f'{x} ' * d}) {y}))")]
        root = y if d == 1 else self._value(b.power(base, Fraction(1, d)))
        defined = f"(not (= {y} 0.0))" if d == 1 else f"({'>=' if n > 0 else '>'} {y} 0.0)"
        power = f"{root} " * abs(n)
        equation = f"(= {x} (* {power}))" if n > 0 else f"(= (* {x} {power}) 1.0)"
        return [_Curved(f"(=> {defined} {equation})"), f"(=> (> {y} 0.0) (> {x} 0.0))"]

    def reach(self, names: Iterable[str], reached: Collection[str] = ()) -> list[str]:
        """These names and all that their definitions use, each after those."""
        found: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in found and name not in reached:
                for used in self.definitions[name][1]:
                    visit(used)
                found[name] = None

        for name in names:
            visit(name)
        return list(found)


class Linear:
    """Takes each product for a variable. It keeps the definitions from one question to the next."""

    def __init__(self, encoding: Encoding) -> None:
        import z3

        self.encoding, self.defined, self.z3 = encoding, set[str](), z3
        self.solver = z3.SimpleSolver(ctx=_context())

    def solve(self, claims: Sequence[str], steps: int, watched: Sequence[str] = ()) -> Answer:
        """Whether the named claims can all hold. A model then decides the `watched` ones too."""
        encoding, solver, z3 = self.encoding, self.solver, self.z3
        names = encoding.reach([*claims, *watched], self.defined)
        self.defined.update(names)
        script = [encoding.definitions[name][0] for name in names]
        script += [f"(assert (is_int {name}))" for name in names if name in encoding.whole]
        solver.from_string("".join(script))
        answer = checked(solver, steps, list(map(_constant, claims)))
        if answer != z3.unsat:
            return Answer(None, answer == z3.sat)
        core = {x.decl().name() for x in solver.unsat_core()}
        return Answer([name for name in claims if name in core], False)

    def holding(self, claims: Sequence[str]) -> list[bool]:
        """Which claims hold in the model of the last answer."""
        model = self.solver.model()
        return [self.z3.is_true(model.eval(_constant(name))) for name in claims]


def by_cells(encoding: Encoding, claims: Sequence[str], steps: int) -> Answer:
    """The same question with the products, by z3's complete procedure for real algebra."""
    import z3

    solver = _cells().solver()
    script = [
        encoding.definitions[name][0] + encoding.curved.get(name, "") for name in encoding.reach(claims)
    ]
    solver.from_string("".join([*script, *(f"(assert {name})" for name in claims)]))
    answer = checked(solver, steps)
    return Answer(list(claims) if answer == z3.unsat else None, answer == z3.sat)


def excludes(claims: Sequence[Term], steps: int) -> bool:
    """Whether z3 finds that the claims can't all hold."""
    encoding = Encoding()
    try:
        names = list(map(encoding.claim, claims))
    except OverflowError:
        return False
    return bool(Linear(encoding).solve(names, steps).needed or by_cells(encoding, names, steps).needed)


@cache
def _cells() -> Any:
    import z3

    return z3.Then("simplify", "propagate-values", "solve-eqs", "qfnra-nlsat", ctx=_context())


@cache
def _context() -> Any:
    import z3

    return z3.Context()


@cache
def _constant(name: str) -> Any:
    import z3

    return z3.Bool(name, _context())


def _divisors(p: Poly) -> list[Term]:
    """Those that may be zero where a guard fails. Multiplying the polynomial could cancel one.

    A product can square a root, an absolute value or a norm, and so bring out a divisor from inside it.
    """
    found = []
    for t, k in (factor for monomial in p for factor in monomial):
        found += [t] * (k < 0 and sign(t) != POSITIVE)
        found += _divisors(square_of(t) or {}) if t.op in ("pow", "max", "norm") else []
    return found


def _cleared(p: Poly) -> Poly | None:
    """The polynomial times its denominators, if it has some and they are positive."""
    least: dict[Term, int] = {}
    for t, k in (factor for monomial in p for factor in monomial):
        if k < least.get(t, 0):
            least[t] = k
    factor = {merged((t, -k) for t, k in least.items()): Fraction(1)}
    return times(p, factor) if least and not _divisors(p) else None
