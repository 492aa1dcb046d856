"""One predictor on held-out rows: the bound is valid, and near the exact binomial one."""

import numpy as np
import pytest

from radproof.data import certify
from radproof.errors import InputError

pytestmark = pytest.mark.needs("scipy", "sklearn")


@pytest.mark.parametrize(("errors", "size"), [(0, 1), (0, 100), (1, 10), (9, 10), (20, 500), (4000, 10_000)])
def test_the_bound_is_above_the_exact_binomial_one_and_close_to_it(errors, size):
    from scipy.stats import beta

    found = certify(np.where(np.arange(size) < errors, -1, 1), np.ones(size), delta=0.05)
    exact = beta.ppf(0.95, errors + 1, size - errors)
    assert exact <= found.value <= 1.2 * exact and found.sample_loss == errors / size
    assert (found.chosen.statement, found.chosen.status) == ("test_set_bound", "proved")


def test_a_predictor_that_always_errs_has_a_vacuous_bound():
    assert certify(-np.ones(10), np.ones(10)).chosen.vacuous


@pytest.fixture(scope="module")
def fitted():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    x = 5 + rng.normal(size=(40_600, 1))
    y = np.array(["low", "middle", "high"])[np.digitize(x[:, 0] + 0.2 * rng.normal(size=len(x)), [4.5, 5.5])]
    return LogisticRegression().fit(x[:200], y[:200]), x[200:], y[200:]


def test_a_classifier_with_an_intercept_and_three_classes_is_bounded(fitted):
    model, x, y = fitted
    found = certify(model, y[:400], rows=x[:400])
    assert found.sample_loss == pytest.approx(1 - model.score(x[:400], y[:400]))
    assert 1 - model.score(x, y) < found.value < found.sample_loss + 0.06
    assert "fitted LogisticRegression" in found.claim and "not trained" in found.assumptions[1]


def test_a_misuse_is_named(fitted):
    from sklearn.svm import SVC

    model, x, y = fitted
    misuses = {
        "rows=X": lambda: certify(model, y),
        "SVC is none": lambda: certify(SVC(), y, rows=x),
        "need their labels": lambda: certify(model, rows=x),
        "40400 labels are needed": lambda: certify(model, y[:5], rows=x),
        "no label is one": lambda: certify(model, np.zeros(len(x)), rows=x),
        "can't predict": lambda: certify(model, y, rows=np.c_[x, x]),
        "no other loss": lambda: certify(model, y, rows=x, loss="hinge"),
    }
    for words, misuse in misuses.items():
        with pytest.raises(InputError, match=words):
            misuse()
