"""Small exact models, on which tests judge terms."""

import numpy as np

from radproof.search.genes import seeds
from radproof.search.problem import SearchProblem
from radproof.search.shapes import Shapes
from radproof.search.strategies import exact_model
from radproof.terms import Sequent, Term, build as b


def random_models(terms, given=(), seed=0, count=20):
    """Up to `count` small exact models of the terms' free variables, each of which meets `given`."""
    whole = Term("tuple", [*terms, b.ZERO])
    problem = SearchProblem(Sequent(tuple(given), b.eq(whole, whole)))
    shapes, random, found = Shapes(problem), np.random.default_rng(seed), []
    for _ in range(count * 20):
        size, points, members, extra, turn = random.integers((1, 1, 1, 0, 0), (4, 4, 4, 2, 30)).tolist()
        varied = seeds(random, 2, symmetric=False)
        shape = shapes.of(size, points, members, points + extra, turn)
        model = exact_model(problem, shape, lambda block: np.round(varied(block)[..., 1:] * 12) / 12)  # noqa: B023
        found += [model] if model else []
        if len(found) == count:
            break
    return found
