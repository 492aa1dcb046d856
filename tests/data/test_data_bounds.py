"""Certified bounds: their numbers, their hypotheses, and how often they fail."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sympy import FiniteSet, Implies, Interval, Rational, Symbol, log, sqrt

from radproof import (
    Corollary,
    Distribution,
    FunctionClass,
    P,
    Sample,
    Space,
    Unknown,
    by,
    cited,
    empirical_rademacher,
    forall,
    risk,
    zero_one,
)
from radproof.data import (
    KernelBall,
    L1Ball,
    L2Ball,
    Learner,
    Stumps,
    Table,
    Thresholds,
    certify,
    closed_form,
    rademacher_average,
)
from radproof.data.bounds import library
from radproof.data.bounds.losses import loss_named
from radproof.errors import InputError
from radproof.theorems.sharper import sharper_4_4

pytestmark = pytest.mark.needs("numba", "sklearn")

m, delta = Symbol("m", integer=True, positive=True), Symbol("delta", positive=True)
X, signs = Space("X"), FiniteSet(-1, 1)
D = Distribution("D", X, signs)
S, H = Sample("S", D, m), FunctionClass("H", X, signs)
average, w = empirical_rademacher(H, S.inputs), sqrt(log(1 / delta) / (2 * m))


def corollary(label, extra, given=(), proof=None, functions=H, only_below=None):
    def bounded(h):
        bound = risk(zero_one, h, D) <= risk(zero_one, h, S) + extra
        return bound if only_below is None else Implies(risk(zero_one, h, S) < only_below, bound)

    holds = forall(functions, bounded)
    return Corollary(
        label, given=[delta <= 1, *given], claim=P(holds) >= 1 - delta, proof=proof or by(sharper_4_4)
    )


def by_name(certificate):
    return {bound.statement: bound for bound in certificate.bounds}


@pytest.fixture(scope="module")
def sample():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (300, 3))
    return x, np.where(x[:, 0] + 0.2 * rng.normal(size=300) > 0, 1, -1)


def test_a_users_corollary_is_evaluated_with_its_derived_constant(sample):
    x, y = sample
    functions, own = Thresholds(x[:, 0]), corollary("own", average + Unknown("C") * w + 1 / m)
    certificate = certify(functions, y, delta=0.1, statements=[own])
    error = min(np.mean(np.where(x[:, 0] > t, 1, -1) != y) for t in x[:, 0])
    share = 0.099 / certificate.choices
    expected = [error, rademacher_average(functions).value, 2 * math.sqrt(-math.log(share) / 600), 1 / 300]
    bound = by_name(certificate)["Corollary own"]
    assert sorted(term.value for term in bound.terms) == pytest.approx(sorted(expected))
    assert bound.value == pytest.approx(sum(expected)) and not bound.rests_on


def test_only_proved_statements_whose_hypotheses_hold_are_used(sample):
    narrow = FunctionClass("G", X, Interval(0, 1))
    own = [
        corollary("false", w / 10),
        corollary("cited", 1 + w, proof=cited("a rumour")),
        corollary("large", average + 2 * w, [m >= 301]),
        corollary("small", average + 2 * w, [m <= 300]),
        corollary("narrow", 1 + w, functions=narrow),
        corollary("falling", 3 + w - average),
    ]
    certificate = certify(Stumps(sample[0]), sample[1], statements=own)
    assert [name for name in by_name(certificate) if name.startswith("Corollary ")] == ["Corollary small"]
    assert certificate.unproved == {"Corollary false": "refuted", "Corollary cited": "cited"}


def test_a_condition_on_the_sample_is_kept_and_paid_for_even_where_it_fails():
    own = [corollary("own", average + 2 * w, only_below=Rational(3, 10))]
    met, missed = (certify(np.arange(10) >= wrong, np.ones(10), statements=own) for wrong in (2, 3))
    assert "Corollary own" in by_name(met) and "Corollary own" not in by_name(missed)
    assert met.choices == missed.choices == certify(np.ones((10, 2)), np.ones(10)).choices + 1


def test_a_result_that_rests_on_a_users_citation_says_so(sample):
    rumour = corollary("rumour", average + 2 * w - w / m, [m >= 300], proof=cited("a rumour"))
    own = corollary("own", average + 2 * w - w / m, [m >= 300], proof=by(rumour))
    certificate = certify(Stumps(sample[0]), sample[1], statements=[own])
    assert "Corollary own" in by_name(certificate) and "rumour" in certificate.assumptions[-1]


@pytest.mark.parametrize(
    ("name", "message"), [("all_at_once", "shares out δ"), ("zero_one_constants", "zero-one loss")]
)
def test_nothing_is_certified_without_the_lemmas_under_it(sample, monkeypatch, name, message):
    checked = library._checked
    monkeypatch.setattr(
        library,
        "_checked",
        lambda s, c: replace(v := checked(s, c), status="gap" if v.name == name else "proved"),
    )
    with pytest.raises(InputError, match=message):
        certify(Stumps(sample[0]), sample[1])


@pytest.mark.parametrize("kind", [Stumps, Thresholds])
def test_sampling_the_signs_is_paid_for(sample, kind):
    functions = kind(sample[0])
    truth = rademacher_average(functions, draws=20_000).value

    def used(draws, seed=0):
        return by_name(certify(functions, sample[1], draws=draws, seed=seed)).get("sharper_4_4")

    assert all(used(4, seed).terms[1].value > truth for seed in range(4)) and used(2) is None
    level = math.log(2000) / 1000
    expected = (truth + math.sqrt(2 * level / 300)) / (1 - level / 3)
    assert used(1000).terms[1].value == pytest.approx(expected, abs=0.003)


def test_every_listed_bound_has_paid_for_picking_the_best(sample):
    certificate = certify(Stumps(sample[0]), sample[1], delta=0.06)
    assert certificate.choices == 3 and certificate.value == min(bound.value for bound in certificate.bounds)
    assert all(bound.parameters["delta"] == 0.0198 for bound in certificate.bounds)


Y, SCORES = np.array([[-1.0], [1.0]]), np.linspace(-5, 5, 41)
CLIPPED = SCORES.clip(-3, 2)


@pytest.mark.parametrize(
    ("name", "values", "most", "slope"),
    [
        ("zero-one", (1 - Y * SCORES.clip(-1, 1)) / 2, 1, 0.5),
        ("margin", (1 - 4 * Y * SCORES).clip(0, 1), 1, 4),
        ("hinge", (1 - Y * CLIPPED).clip(0), 4, 1),
        ("absolute", abs(Y - CLIPPED), 5, 1),
        ("squared", (Y - CLIPPED) ** 2, 25, 10),
        ("values", SCORES.clip(0.5, 3), 3, 1),
    ],
)
def test_each_loss_is_read_from_its_statement(name, values, most, slope):
    within, margin = (0.5, 3) if name == "values" else (-3, 2), 0.25 if name == "margin" else None
    loss = loss_named(name, within, margin, library.Library())
    assert loss(Y, SCORES) == pytest.approx(values) and (loss.most, loss.lipschitz) == (most, slope)


def test_the_claim_names_the_predictor_that_is_bounded():
    x, y = np.array([1.0, -1.0, 100.0, 1.0]), np.array([1, -1, -1, 1])
    clipped = certify(L2Ball(x, 1), y, loss="hinge", within=(-1, 1), member=[1])
    assert "clipped to [-1, 1]" in clipped.claim and clipped.member.parameters["clipped_to"] == (-1, 1)
    assert clipped.sample_loss == np.maximum(1 - y * clipped.member.values, 0).mean() == 0.5
    assert "error rate of the sign of" in certify(L2Ball(x, 1), y).claim
    assert "clipped" not in certify(KernelBall(x, 1), y, loss="hinge").claim
    assert "1 − 0.05000001," in certify(y, y, delta=0.05000001).claim
    declared = certify(x, y, loss="absolute", within=(-1, 2))
    assert "clipped to [-1, 2]" in declared.claim and "the label is in [-1, 2]" in declared.assumptions[2]


@pytest.mark.parametrize(
    "pair", [("fraud", "legit"), (1, 2), (0, -1), ("ham", "ham"), ("f", "f"), ("y", "x")]
)
def test_the_positive_label_is_asked_for_wherever_the_answer_depends_on_it(sample, pair):
    x, y = sample[0], np.where(sample[1] > 0, *pair)
    for functions, options in [
        (x > 0, {}),
        (Thresholds(x), {}),
        (L2Ball(x, 1), {"member": [1, 0, 0]}),
        (L2Ball(x, 1), {"loss": "hinge", "within": (-1, 2)}),
    ]:
        with pytest.raises(InputError, match="--positive"):
            certify(functions, y, **options)
    for functions in (Stumps(x), L2Ball(x, 1)):
        assert certify(functions, y).value == pytest.approx(certify(functions, y, positive=pair[0]).value)


@pytest.mark.parametrize(
    "column",
    [np.arange(30), -(np.arange(30) ** 2), np.linspace(0, 1, 30).round(5), np.arange(30) * 7 % 30 + 1000],
)
def test_a_row_counter_is_no_feature(column):
    x, y = np.c_[np.arange(30) % 4, column], np.arange(30) < 15
    for functions in (Stumps(x), L2Ball(x, 1)):
        with pytest.raises(InputError, match="column 2 .* --drop 2"):
            certify(functions, y)
    assert rademacher_average(Stumps(x), draws=8, exact=False).value > 0


def test_rows_may_be_sorted_by_a_real_feature(sample):
    x, y = sample
    order = np.argsort(x[:, 0])
    assert certify(Stumps(x[order]), y[order]).sample_loss == certify(Stumps(x), y).sample_loss


def test_weights_that_live_on_the_rounding_of_a_gram_matrix_are_refused():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(300, 2)), rng.choice([-1.0, 1.0], 300)
    gram = KernelBall(x, 1).basis.round(6)
    ball, (spectrum, axes) = KernelBall(gram, 1, "precomputed"), np.linalg.eigh(gram)
    solved = np.linalg.solve(gram, y)
    below = axes[:, spectrum < 0] @ axes[:, spectrum < 0].T @ solved / 1000
    balanced = below + axes[:, -1] * math.sqrt((0.5 - below @ gram @ below) / spectrum[-1])
    assert below @ gram @ below < 0 < balanced @ gram @ balanced < 1
    for weights in (solved, below, balanced):
        with pytest.raises(InputError, match="norm"):
            certify(ball, y, member=weights)
    assert certify(ball, y).value == pytest.approx(certify(KernelBall(x, 1), y).value, abs=1e-3)


def test_closed_forms(sample):
    x = sample[0]
    assert closed_form(L2Ball(x, 2)).value == pytest.approx(2 * np.linalg.norm(x) / 300)
    assert closed_form(KernelBall(x, 2)).value == pytest.approx(2 / math.sqrt(300))
    assert closed_form(L1Ball(x, 2)).value <= 2 * abs(x).max() * math.sqrt(2 * math.log(6) / 300) + 1e-12
    for ball in (L2Ball(x, 2), KernelBall(x, 2), L1Ball(x, 2)):
        assert rademacher_average(ball).interval[1] < closed_form(ball).value


@pytest.mark.parametrize("ball", [L1Ball, L2Ball, KernelBall])
def test_a_margin_bound_for_a_ball(sample, ball):
    x, y = sample
    certificate = certify(ball(x, 1), y, margin=0.4)
    scores = certificate.member.values
    assert certificate.sample_loss == pytest.approx(np.clip(1 - y * scores / 0.4, 0, 1).mean())
    assert np.mean(y * scores <= 0) <= certificate.sample_loss < 0.6 and certificate.value < 1
    assert not any("a" in bound.parameters for bound in certificate.bounds) or ball is KernelBall
    weights = np.array(certificate.member.parameters["weights"])
    assert certify(ball(x, 1), y, margin=0.4, member=weights).value == certificate.value
    with pytest.raises(InputError, match="norm"):
        certify(ball(x, 1), y, member=3 * weights)


def test_a_bound_scales_with_its_declared_range(sample):
    x = sample[0]
    unit, double = (certify(k * x[:, 1:], k * x[:, 0], loss="squared", within=(-k, k)) for k in (1, 2))
    assert double.value == pytest.approx(4 * unit.value)
    assert certify(x[:, 1:], x[:, 0], loss="squared", within=(-2, 2)).value > unit.value


def test_codings_of_labels_and_predictions_agree(sample):
    x, y = sample
    clean = certify(np.sign(x), y)
    assert certify(x > 0, np.where(y > 0, "yes", "no")).value == clean.value
    assert certify(x > 0, np.where(y > 0, "cat", "dog"), positive="cat").value == clean.value
    assert certify(x > 0, y > 0, member=2).sample_loss == np.mean(np.sign(x[:, 1]) != y) > clean.sample_loss


def test_a_few_rows_give_vacuous_bounds():
    assert all(bound.vacuous for bound in certify(Stumps([1, 2, 3]), [0, 1, 0]).bounds)


def test_each_bound_fails_no_more_often_than_delta():
    """Every classifier guesses, so each true risk is 1/2, while the best on the sample looks better."""
    rng, failures, hopeful = np.random.default_rng(0), Counter(), 0
    for seed in range(120):
        table, labels = rng.integers(0, 2, (60, 2)), rng.integers(0, 2, 60)
        certificate = certify(table, labels, delta=0.4, draws=4, seed=seed)
        failures.update({bound.statement: bound.value < 0.5 for bound in certificate.bounds})
        failures["chosen"] += certificate.value < 0.5
        hopeful += certificate.sample_loss < 0.5
    assert len(failures) > 3 and max(failures.values()) <= 0.4 * 120 < hopeful


def test_refusals(sample):
    from sklearn.svm import SVC

    x, y = sample
    for call, message in [
        (lambda: certify(Learner(SVC(), x), y), "may miss the supremum"),
        (lambda: certify(x, x[:, 0], loss="absolute"), "declared range"),
        (lambda: certify(Table(abs(x))), "declared range"),
        (lambda: certify(abs(x), within=(0, 0.5)), "outside the declared range"),
        (lambda: certify(x, 2 * y, loss="absolute", within=(-1, 1)), "outside the declared range"),
        (lambda: certify(x, y), "row 1, column 1: .* zero-one"),
        (lambda: certify(Stumps(x), y[1:]), "300 labels"),
        (lambda: certify(Stumps(x), np.arange(300) % 3), "two kinds of label"),
        (lambda: certify(Stumps(x), np.where(y > 0, 1, np.nan)), "missing"),
        (lambda: certify(Stumps(x), np.where(y > 0, "A", "a")), "one kind or two"),
        (lambda: certify(Stumps(x), y, delta=5), "between 0 and 1"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
