"""The least sample size, or other parameter, at which a bound meets a target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from radproof import printing, scalar
from radproof.calculator.bounds import Setting, Subject
from radproof.calculator.closed_forms import sufficient
from radproof.calculator.numbers import DIGITS, DOWN, UP, as_float, exactly, shown
from radproof.calculator.parsing import spelt
from radproof.calculator.proofs import proves
from radproof.calculator.results import Calculation, described
from radproof.calculator.scanning import NumberLine, Stretch
from radproof.calculator.workspace import Workspace, constant
from radproof.errors import InputError, suggestion
from radproof.language.lowering import to_sympy
from radproof.language.typed import exact_arguments
from radproof.terms import Term, build as b, sort_of, summands, variables


@dataclass(frozen=True)
class Extreme:
    """A claim is proved for all allowed values from `value` upwards if it is `rising`, and else downwards.

    It is `sharp` if its neighbour on the other side is proved not to serve: the next whole number if it is
    `whole`, and else the next decimal of `DIGITS` digits.
    """

    value: Fraction
    rising: bool
    sharp: bool
    whole: bool

    def condition(self, x: Term) -> Term:
        return (b.ge if self.rising else b.le)(x, self.value)


@dataclass(frozen=True, repr=False)
class Solution(Calculation):
    """`claim` holds once `condition`, a proved closed form, does. `extreme` is the answer at the values.

    Each of the two has `provisos`: the hypotheses on the variable that it does not imply. The bound's terms
    that are set `aside` have quantities with no value, and come on top of the target.
    """

    variable: Term
    claim: Term
    aside: Term
    values: dict[str, Term]
    condition: Term | None
    provisos: tuple[list[str], list[str]]
    at_values: Term | None = None
    extreme: Extreme | None = None
    always: bool = False
    remarks: tuple[str, ...] = ()

    @property
    def value(self) -> int | float | None:
        if self.extreme is None:
            return None
        number, way = self.extreme.value, UP if self.extreme.rising else DOWN
        return int(number) if number.denominator == 1 else as_float(b.num(number), way)

    @property
    def closed_form(self) -> Any:
        """The threshold in `condition`, in sympy."""
        return None if self.condition is None else to_sympy(_threshold(self.condition, self.variable))

    @property
    def found(self) -> bool:
        in_general = self.condition is not None and not self.values and self.claim.free != {self.variable}
        return self.stands and bool(self.extreme or self.at_values or self.always or in_general)

    @property
    def _safe_side(self) -> str:
        return DOWN if self.condition and self.condition.args[0] == self.variable else UP

    def answer(self) -> Iterator[str]:
        x = printing.name(self.variable.name)
        general, particular = (f", provided that {' and '.join(p)}" * bool(p) for p in self.provisos)
        yield f"To have {printing.text(self.claim)}" + ":" * (self.aside == b.ZERO)
        if self.aside != b.ZERO:
            yield f"so that the bound is at most {printing.text(b.add(self.aside, self.claim.args[1]))}:"
        if self.condition is not None:
            here = f", which is {shown(self.at_values, self._safe_side)} here" if self.at_values else ""
            enough = f"{printing.text(self.condition)} is enough ({self.proved})"
            yield f"  {enough}{here * bool(self.values)}{general}."
        else:
            yield "  No closed form was found."
        if (extreme := self.extreme) is not None:
            at = ", ".join(f"{printing.name(name)} = {exactly(value)}" for name, value in self.values.items())
            word, sign = ("least", "≥") if extreme.rising else ("greatest", "≤")
            enough = f"{x} {sign} {exactly(extreme.value)} is enough ({self.proved})"
            if extreme.sharp:
                enough += f", and is the {word} such threshold" + f" to {DIGITS} digits" * (not extreme.whole)
            yield f"  {f'At {at}: ' * bool(at)}{enough}{particular}."
        yield from self.remarks

    def fields(self) -> dict[str, Any]:
        return {
            "for": self.variable.name,
            "claim": printing.sympy_syntax(self.claim),
            "value": self.value,
            "direction": self.extreme and ("at_least" if self.extreme.rising else "at_most"),
            "proved": self.extreme and self.stands,
            "provided": self.provisos[1],
            "closed_form": self.condition
            and {
                **(described(_threshold(self.condition, self.variable)) or {}),
                "condition": printing.sympy_syntax(self.condition),
                "value": self.at_values and as_float(self.at_values, self._safe_side),
                "provided": self.provisos[0],
            },
            "set_aside": None if self.aside == b.ZERO else printing.sympy_syntax(self.aside),
            "remarks": list(self.remarks),
        }


def _threshold(condition: Term, x: Term) -> Term:
    return condition.args[condition.args[0] == x]


@exact_arguments
def solve(
    subject: Subject, variable: Any, setting: Setting | None = None, /, *, target: Any = None, **values: Any
) -> Solution:
    """The least `variable` from which a bound is at most `target`, or from which a typed inequality holds.

    With no values there is a closed form alone, and the target is a symbol.
    """
    workspace = Workspace(setting, values)
    # The closed form calls the target ε, so a value for an ε that the bound lacks is the target.
    implied = "epsilon" if target is None and "epsilon" in workspace.written else None
    (bound,) = workspace.read(subject, beside=[text for text in (target, implied) if isinstance(text, str)])
    stated = () if bound.verdict is None else bound.verdict.sequent.variables
    own = {spelt(symbol.name) for symbol in (*stated, *bound.term.free)}
    if implied and implied not in own and sort_of(bound.term) != "claim":
        target = implied
    name = spelt(str(variable))
    x, symbols = workspace.symbols.named(name), variables([bound.term])
    if x is None or x not in symbols:
        advice = suggestion(name, [symbol.name for symbol in symbols])
        names = workspace.symbols.listed(symbols) or "no symbol"
        raise InputError(f"the bound has no {name} to solve for.{advice} It has: {names}.")
    if x in workspace.values:
        raise InputError(f"{name} is to be solved for, so it can't have a value")
    aside, claim = _claim(workspace, bound.term, x, target)
    if workspace.values:
        workspace.require([claim], but=[x])
    workspace.assume_defined(claim)
    # The closed form may add a hypothesis of its own, which the answer at the values does not need.
    given, condition = workspace.given, _closed_form(workspace, claim, x)
    result = Solution(
        x,
        claim,
        aside,
        {symbol.name: value for symbol, value in workspace.values.items()},
        condition,
        (_provisos(workspace, claim, x, workspace.hypotheses, condition), []),
        bounds=[bound],
        assumptions=workspace.assumptions(workspace.hypotheses, claim),
        legend=workspace.symbols.legend(bound.term),
    )
    return _at_values(result, workspace, given) if workspace.at(claim).free == {x} else result


def _provisos(
    workspace: Workspace, claim: Term, x: Term, given: list[Term], condition: Term | None
) -> list[str]:
    """What a value of x must meet besides the condition."""
    if condition is None:
        return []
    known = [condition, *(h for h in given if x not in h.free)]
    open_ = [workspace.symbols.restored(h) for h in given if x in h.free and not scalar.prove(known, h)]
    words = [printing.text(h) for h in (*open_, *(h for h in workspace.provisos if x in h.free))]
    for q in variables([claim, *workspace.hypotheses]):
        if x in (meaning := workspace.symbols.meanings.get(q, b.ZERO)).free and q in workspace.values:
            words.append(f"{printing.text(meaning)} is {exactly(workspace.values[q])} at that {x.name}")
        elif x in meaning.free and q in claim.free:
            words.append(f"{printing.name(q.name)} is taken at that {x.name}")
    return words


def _claim(workspace: Workspace, term: Term, x: Term, target: Any) -> tuple[Term, Term]:
    """The terms set aside, and the inequality to solve. A positive target is a symbol with a value."""
    if sort_of(term) == "claim":
        if target is not None or term.op not in ("le", "lt"):
            raise InputError("solve takes one inequality, or else a bound and a target")
        return b.ZERO, term
    if target is None and workspace.values:
        raise InputError("a value is needed for the target: add target=...")
    aside, rest = workspace.set_aside(term, [x])
    level = None
    if target is not None:
        symbolic = isinstance(target, str) or getattr(target, "free_symbols", None)
        level = workspace.expression(target) if symbolic else constant("target", target)
        if sort_of(level) != "number" or x in level.free:
            raise InputError(f"the target must be a number or an expression without {x.name}")
        workspace.assume_defined(level)
        if level.free or not scalar.prove([], b.lt(0, level)):
            return aside, b.le(rest, level)
    name = next(
        name for name in ("epsilon", "delta", "tau", "target") if name not in workspace.symbols.by_name
    )
    symbol = workspace.symbol(name, level)
    if level is not None:
        workspace.values[symbol] = level
    return aside, b.le(rest, symbol)


def _closed_form(workspace: Workspace, claim: Term, x: Term) -> Term | None:
    """A condition that is enough for all values. It may assume that the target leaves room."""
    smaller, larger = claim.args
    fixed = b.add(*(t for t in summands(smaller) if x not in t.free))
    room = b.lt(fixed, larger)
    if fixed == b.ZERO or x in larger.free or scalar.prove(workspace.hypotheses, room):
        return sufficient(workspace.hypotheses, claim, x)
    if scalar.prove([*workspace.given, workspace.at(room)], b.FALSE):
        return None
    if (condition := sufficient([*workspace.hypotheses, room], claim, x)) is not None:
        workspace.assume(room)
    return condition


def _at_values(result: Solution, workspace: Workspace, given: list[Term]) -> Solution:
    x, claim, condition = result.variable, workspace.at(result.claim), result.condition
    axis, name = NumberLine(x, given), printing.name(x.name)
    runs = axis.runs(claim)
    good = [run for run in runs if run.holds]
    if not good:
        never = proves(given, b.negation(claim))
        remark = f"No {name} serves ({result.proved})."
        return replace(result, remarks=(remark if never else f"No {name} that serves was found.",))
    proved = [run for run in good if proves(given, b.implies(run.region, claim))]
    is_upper = condition is not None and condition.args[0] == x
    rising = good[-1] == runs[-1] and not (is_upper and len(runs) == 1)
    main = good[-1] if rising else good[0]
    # Where the claim is known to hold again far out, how far it holds at first is no answer.
    is_end = main in (runs[0], runs[-1]) and (rising or is_upper or condition is None)
    extreme = _extreme(axis, claim, main, rising) if is_end and main in proved else None
    always = len(runs) == len(proved) == 1
    remarks = [f"Every {name} that the hypotheses allow serves ({result.proved})."] * always
    if always and extreme is not None and not extreme.sharp:
        extreme = None
    for run in () if always else (run for run in good if extreme is None or run != main):
        where = _stretch(name, run, runs)
        also = "also " * (extreme is not None)
        seen = f"It {also}held at each value that was tried {where}, but no proof was found."
        remarks.append(f"It {also}holds {where} ({result.proved})." if run in proved else seen)
    at_values = condition and workspace.at(_threshold(condition, x))
    if at_values is not None and (at_values.free or not is_end):
        at_values = None
    provisos = _provisos(workspace, result.claim, x, given, extreme.condition(x) if extreme else None)
    return replace(
        result,
        provisos=(result.provisos[0], provisos),
        at_values=at_values,
        extreme=extreme,
        always=always,
        remarks=tuple(remarks),
    )


def _extreme(axis: NumberLine, claim: Term, run: Stretch, rising: bool) -> Extreme:
    value = run.first if rising else run.last
    neighbour = axis.next_to(value, -1 if rising else 1)
    fails = proves(axis.given, b.implies(b.eq(axis.x, neighbour), b.negation(claim)))
    return Extreme(value, rising, fails, axis.whole and abs(value - neighbour) == 1)


def _stretch(name: str, run: Stretch, runs: list[Stretch]) -> str:
    first, last = exactly(run.first), exactly(run.last)
    if run in (runs[0], runs[-1]):
        return f"for {name} ≥ {first}" if run == runs[-1] else f"for {name} ≤ {last}"
    return f"at {name} = {first}" if first == last else f"from {name} = {first} to {last}"
