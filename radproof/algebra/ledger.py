"""The record of what has been proved, and how. A problem enters it only by a method of this class."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from radproof.algebra import exact, smt
from radproof.algebra.context import Context, assuming
from radproof.algebra.formulas import NO, Formula
from radproof.algebra.lemmas import SCHEMAS
from radproof.algebra.polynomials import TooLarge
from radproof.algebra.rules import RULES, Inapplicable, Problem, leaves

# z3 may need more steps for a question than it did when it was first asked.
REPLAY_STEPS = 2_000_000


class Derivation(NamedTuple):
    """A method of the ledger or one of the `RULES`, and a derivation of each problem that it leaves."""

    method: str
    args: tuple[Any, ...] = ()
    parts: tuple[Derivation, ...] = ()


def derives(derivation: Derivation, problem: Problem) -> bool:
    """Whether the derivation shows that the problem's hypotheses imply its goal. It searches for nothing."""
    try:
        return Ledger().replay(problem, derivation)
    except (Inapplicable, TooLarge):
        return False


class Denial:
    """A problem's hypotheses, the negation of its goal, and lemmas. If they can't all hold, it is proved."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.context: Context = assuming(problem.hypotheses)
        self.formulas: list[Formula] = [self.context.formula(problem.goal, holds=False)]
        self.lemmas: list[tuple[Any, ...]] = []

    def add(self, schema: str, *args: Any) -> None:
        self.problem.admit("number", *args)
        self.formulas.append(self.context.formula(SCHEMAS[schema](*args)))
        self.lemmas.append((schema, *args))


class Ledger:
    def __init__(self) -> None:
        self._proved: dict[Problem, Derivation] = {}

    def __contains__(self, problem: Problem) -> bool:
        return problem in self._proved

    def derivation(self, problem: Problem) -> Derivation | None:
        return self._proved.get(problem)

    def _enter(self, problem: Problem, proved: bool, *how: Any) -> bool:
        if proved:
            self._proved.setdefault(problem, Derivation(*how))
        return proved

    @cached_property
    def _solver(self) -> smt.Solver:
        return smt.Solver()

    def by_evaluation(self, problem: Problem) -> bool:
        try:
            holds = not leaves(problem.goal) and exact.decide(problem.goal, {})
        except ArithmeticError:
            return False
        return self._enter(problem, holds, "evaluation")

    def by_signs(self, problem: Problem) -> bool:
        if problem.goal in problem.hypotheses:
            return self._enter(problem, True, "signs")
        context = assuming(problem.hypotheses)
        holds = context.entails(context.formula(problem.goal)) or NO in context.assumed
        return self._enter(problem, holds, "signs")

    def by_quick_solving(self, problem: Problem) -> bool:
        denial = Denial(problem)
        return self._enter(problem, smt.quickly_impossible(denial.context.system(denial.formulas)), "z3")

    def by_solving(self, denial: Denial, method: smt.Method, steps: int, seed: int = 0) -> smt.Answer:
        answer = self._solver.solve(denial.context.system(denial.formulas), method, steps, seed, model=True)
        self._enter(denial.problem, answer.impossible, "lemmas", (method, seed, *denial.lemmas))
        return answer

    def by_rule(
        self, problem: Problem, rule: str, args: Iterable[Any], work: Callable[[Problem], object]
    ) -> bool:
        """Apply a rule, and have `work` try to enter each problem that it leaves."""
        args = tuple(tuple(arg) if isinstance(arg, list) else arg for arg in args)
        left = RULES[rule](problem, *args)
        for needed in left:
            if needed not in self:
                work(needed)
            if needed not in self:
                return False
        return self._enter(problem, True, rule, args, tuple(self._proved[needed] for needed in left))

    def replay(self, problem: Problem, derivation: Derivation) -> bool:
        method, args, parts = derivation
        if method in RULES:
            each = dict(zip(RULES[method](problem, *args), parts, strict=False))
            return self.by_rule(problem, method, args, lambda p: p in each and self.replay(p, each[p]))
        if method in ("signs", "evaluation"):
            return self.by_signs(problem) if method == "signs" else self.by_evaluation(problem)
        if method == "z3" and self.by_quick_solving(problem):
            return True
        denial = Denial(problem)
        for lemma in args[2:]:
            denial.add(*lemma)
        ways = dict.fromkeys([*([args[:2]] if args else []), ("cells", 0), ("core", 0), ("cells", 1)])
        return any(self.by_solving(denial, way, REPLAY_STEPS, seed).impossible for way, seed in ways)
