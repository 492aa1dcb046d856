"""Three evaluations of random terms agree: by listing sequences, by count vectors, and in floats."""

import math

import numpy as np
import pytest
from random_terms import CourseTerms, Terms, m

from radproof.models import exact, numbers
from radproof.models.batched import Batch, Run, Unsupported, evaluate
from radproof.models.batched.converting import as_batch
from radproof.models.model import Model, Runs
from radproof.search.building import Builder
from radproof.search.freezing import frozen
from radproof.search.genes import seeds
from radproof.search.problem import SearchProblem
from radproof.search.shapes import Shapes
from radproof.terms import Sequent, build as b, is_sample

STEPS = 40_000


def batch_and_models(term, seed, size, points):
    problem = SearchProblem(Sequent((), b.le(term, m)))
    shape = Shapes(problem).of(size, points, 1 + seed % 3, points + seed % 2)
    varied = seeds(np.random.default_rng(seed), 3, symmetric=False)
    built = Builder(problem, shape, lambda block: np.round(varied(block) * 12) / 12, Run(Batch(3)), {})
    columns = (Builder(problem, shape, built.genes.columns([k]).source(), Run(Batch(1)), {}) for k in (1, 2))
    return built.batch, [frozen(problem, column.batch) for column in columns]


def middle(value):
    lo, hi = numbers.ends(value)
    known = value is not None and hi is not numbers.ABOVE and lo is not numbers.BELOW
    return float(lo) if known and float(hi - lo) < 1e-20 else None


def listed(term, model, monkeypatch):
    """The value with every sequence and every index listed."""
    values = {x: Runs(list(value)) if is_sample(x) else value for x, value in model.values.items()}
    with monkeypatch.context() as patch:
        patch.setattr(exact.binders, "partners", lambda *arguments: None)
        patch.setattr(exact.binders, "read_at", lambda binder: None)
        return middle(exact.evaluate(term, Model(values, model.probes), steps=STEPS))


def compare(term, seed, monkeypatch):
    """The number of models on which the evaluations were compared."""
    try:
        batch, models = batch_and_models(term, seed, *[(2, 2), (3, 2), (2, 3), (4, 2)][seed // 2 % 4])
        floats = evaluate(term, batch)[1:]
    except Unsupported:
        return 0
    compared = 0
    for model, fast in zip(models, floats, strict=True):
        try:
            counted = middle(exact.evaluate(term, model, steps=STEPS))
        except numbers.Undefined:
            assert math.isnan(fast), term
            continue
        if counted is not None:
            assert fast == pytest.approx(counted, abs=1e-7), term
            assert evaluate(term, as_batch(model))[0] == pytest.approx(counted, abs=1e-7), term
            assert listed(term, model, monkeypatch) in (None, pytest.approx(counted, abs=1e-15)), term
            compared += 1
    return compared


@pytest.mark.parametrize("first", range(0, 200, 25))
def test_random_terms(first, monkeypatch):
    terms = {seed: Terms(seed).number((), 3 + seed % 2) for seed in range(first, first + 25)}
    assert sum(compare(term, seed, monkeypatch) for seed, term in terms.items()) >= 25


@pytest.mark.parametrize("first", range(0, 100, 25))
def test_random_terms_of_probability(first, monkeypatch):
    terms = {seed: CourseTerms(seed).number((), 1 + seed % 2) for seed in range(first, first + 25)}
    assert sum(compare(term, seed, monkeypatch) for seed, term in terms.items()) >= 25
