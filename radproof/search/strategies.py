"""The exact models of a statement, as a Hypothesis strategy for a user's own tests."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import reject, strategies as st

from radproof.errors import InputError
from radproof.language import Statement
from radproof.language.lowering import lower
from radproof.models.batched import Batch, Run, Unsupported
from radproof.models.exact import Evaluator, evaluate
from radproof.models.model import Model
from radproof.models.numbers import ends
from radproof.search.building import Builder
from radproof.search.certifying import admitted
from radproof.search.designs import Most, designs
from radproof.search.encoding import encoded
from radproof.search.freezing import frozen
from radproof.search.genes import GeneSource
from radproof.search.problem import SearchProblem
from radproof.search.shapes import Shape, Shapes
from radproof.terms import Sequent, Term, substitute, variables
from radproof.threads import in_turn

_GENES = 23
_STEPS = 100_000


@in_turn
def exact_model(problem: SearchProblem, shape: Shape | None, source: GeneSource) -> Model | None:
    """The model of these genes, if it certainly meets the declarations and the hypotheses."""
    if shape is None:
        return None
    try:
        with np.errstate(all="ignore"):
            model = frozen(problem, Builder(problem, shape, source, Run(Batch(1)), {}).batch)
    except Unsupported:
        return None
    return None if admitted(problem.sequent, Evaluator(model, _STEPS)) else model


class ExactModel:
    """One model of a statement. `data` is its JSON, as in a counterexample."""

    def __init__(self, model: Model) -> None:
        self.model, self.data = model, encoded(model)

    def __repr__(self) -> str:
        return f"ExactModel({self.data})"

    @in_turn
    def _value(self, expression: Any) -> Any:
        term = expression if isinstance(expression, Term) else lower(expression)
        # The objects of a statement are known by their names.
        named, renamed = {x.name: x for x in self.model.values}, dict[Term, Term]()
        for x in variables([term]):
            if x.name not in named:
                raise InputError(
                    f"the statement does not mention {x.name}, so its models have no value for it"
                )
            renamed[x] = named[x.name]
        return evaluate(substitute(term, renamed), self.model)

    def holds(self, claim: Any) -> bool | None:
        """True or False where that is certain, and None where it isn't."""
        truth: bool | None = self._value(claim)
        return truth

    def value(self, term: Any) -> Fraction | float:
        """A number: a Fraction if it is rational, else the nearest float, or NaN if it is not decided."""
        lo, hi = ends(self._value(term))
        if type(lo) is not fmpq or type(hi) is not fmpq:
            return math.nan
        if lo == hi:
            return Fraction(int(lo.p), int(lo.q))
        return float(lo) if math.isclose(lo, hi, rel_tol=1e-15, abs_tol=1e-30) else math.nan


def models(
    statement: Statement | Sequent, *, max_points: int = 3, max_functions: int = 3, max_size: int = 4
) -> st.SearchStrategy[ExactModel]:
    """Exact models that meet a statement's declarations and hypotheses. They shrink to small, round ones.

    Sizes go up to `max_size`, or as far past it as the hypotheses require.
    """
    problem = SearchProblem(statement if isinstance(statement, Sequent) else statement.sequent)

    @st.composite
    def instances(draw: st.DrawFn) -> ExactModel:
        design = draw(drawn)
        model = exact_model(problem, design.shape, design.source())
        if model is None:
            reject()
        return ExactModel(model)

    drawn = designs(Shapes(problem), _GENES, Most(max_size, max_points, max_functions))
    return instances()
