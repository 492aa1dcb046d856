"""The fast evaluator: floats, and a whole batch of models of one shape at once.

The last axis of an array is the batch. Each binder adds an axis on the left, so NumPy's broadcasting
computes a subterm once for all the variables that it doesn't mention. A claim is its slack, which is
positive where it holds. NaN marks a term with no value. Nothing here decides a verdict.
"""

from radproof.models.batched import (  # noqa: F401 (the rules)
    arithmetic,
    binders,
    conditioning,
    matrices,
    measures,
    ranges,
    samples,
    sets,
)
from radproof.models.batched.scope import Batch, Run, Scope, TooLarge, Unsupported, estimate, evaluate

__all__ = ["Batch", "Run", "Scope", "TooLarge", "Unsupported", "estimate", "evaluate"]
