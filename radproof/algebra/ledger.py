"""The record of what has been proved. A problem enters it only by a method of this class."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from radproof.algebra import exact, smt
from radproof.algebra.context import Context, assuming
from radproof.algebra.formulas import NO, Formula
from radproof.algebra.lemmas import SCHEMAS
from radproof.algebra.rules import RULES, Problem, leaves


class Denial:
    """A problem's hypotheses, the negation of its goal, and lemmas. If they can't all hold, it is proved."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.context: Context = assuming(problem.hypotheses)
        self.formulas: list[Formula] = [self.context.formula(problem.goal, holds=False)]

    def add(self, schema: str, *args: Any) -> None:
        self.formulas.append(self.context.formula(SCHEMAS[schema](*args)))


class Ledger:
    def __init__(self) -> None:
        self._proved: set[Problem] = set()

    def __contains__(self, problem: Problem) -> bool:
        return problem in self._proved

    def _enter(self, problem: Problem, proved: bool) -> bool:
        if proved:
            self._proved.add(problem)
        return proved

    @cached_property
    def _solver(self) -> smt.Solver:
        return smt.Solver()

    def by_evaluation(self, problem: Problem) -> bool:
        try:
            return self._enter(problem, not leaves(problem.goal) and exact.decide(problem.goal, {}))
        except ArithmeticError:
            return False

    def by_signs(self, problem: Problem) -> bool:
        if problem.goal in problem.hypotheses:
            return self._enter(problem, True)
        context = assuming(problem.hypotheses)
        return self._enter(problem, context.entails(context.formula(problem.goal)) or NO in context.assumed)

    def by_quick_solving(self, denial: Denial) -> bool:
        return self._enter(denial.problem, smt.quickly_impossible(denial.context.system(denial.formulas)))

    def by_solving(self, denial: Denial, method: smt.Method, steps: int, seed: int = 0) -> smt.Answer:
        answer = self._solver.solve(denial.context.system(denial.formulas), method, steps, seed, model=True)
        self._enter(denial.problem, answer.impossible)
        return answer

    def by_rule(
        self, problem: Problem, rule: str, args: Iterable[Any], work: Callable[[Problem], object]
    ) -> bool:
        """Apply a rule, and have `work` try to enter each problem that it leaves."""
        for needed in RULES[rule](problem, *args):
            if needed not in self:
                work(needed)
            if needed not in self:
                return False
        return self._enter(problem, True)
