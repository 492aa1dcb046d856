"""The search on random variables, hard hypotheses and unknown constants."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from search_support import cases
from sympy import Eq, Interval, Reals, exp, oo, symbols

from radproof import (
    E,
    Gaussians,
    Independent,
    Lemma,
    Map,
    P,
    Process,
    Random,
    Signs,
    Unknown,
    almost_surely,
    by,
    check,
    forall,
    indices,
    mean,
    simulate,
    sup,
    total,
)
from radproof.errors import InputError
from radproof.models.exact import holds
from radproof.models.model import Model
from radproof.search import bracket, search
from radproof.search.certifying import certify
from radproof.search.saved import read, replay

FILES = ("probability_false", "near_misses", "published_slips", "published_cover_slips", "twins")
ALL = {name: statement for file in FILES for name, statement in cases(file).items()}
FALSE = [name for name, statement in ALL.items() if statement.expect == "refuted"]
SAVED = sorted(Path(__file__).with_name("version_2").glob("*.json"))

n, level = symbols("n", integer=True, positive=True), symbols("a", real=True)
t, sigma = symbols("t sigma", positive=True)
X, W, r = Random("X", Reals), Random("W", Interval(0, oo)), Signs("r", n)
M = Process("M", Interval(-1, 1), n)
fair = forall(indices(n), lambda i: almost_surely(Eq(E(M(i), given=M.before(i)), 0)))


def summed(sequence):
    return total(sequence, lambda x: x)


def found(name):
    return search(ALL[name].sequent, effort="heavy").counterexample


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_and_replays(name):
    model = found(name)
    assert replay(ALL[name], json.loads(json.dumps(model.document(name)))).refutes
    cells = [cell for table in model.tables for row in (table.header, *table.rows) for cell in row]
    assert not any("omega" in cell.lower() or "ω" in cell for cell in cells)


@pytest.mark.parametrize("name", [name for name in cases("twins") if name not in FALSE])
def test_a_true_twin_survives(name):
    finding = search(ALL[name].sequent, effort="light")
    assert (finding.counterexample, finding.undefined, finding.evidence) == (None, None, None)
    assert finding.qualified


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_file_of_version_2_replays(path):
    (saved,) = read(path)
    assert replay(ALL[saved.statement], saved).refutes


@pytest.mark.parametrize(
    "statement",
    [
        Lemma(claim=P(abs(mean(r, lambda x: x)) >= level) <= 2 * exp(-n * level**2 / 2)),
        Lemma(claim=t * P(t <= W) <= 10**5),
        Lemma(given=[E(W) <= 1], claim=E(W**2) <= 10**4),
        Lemma(given=[Eq(E(X), 0), Eq(E(X**2), 1)], claim=E(X**4) <= 3),
        Lemma(given=[fair], claim=E(summed(M) ** 2) <= 100),
        Lemma(
            given=[forall(Reals, lambda s: E(exp(s * X)) <= exp(sigma**2 * s**2 / 2))],
            claim=E(X**2) <= sigma**2 / 2,
        ),
    ],
    ids=["negative", "huge", "rare", "two moments", "a long martingale", "a generating function"],
)
def test_reach(statement):
    assert replay(statement, search(statement.sequent, effort="heavy").counterexample).refutes


def test_variables_are_shown_by_their_laws():
    def table(name, position=0):
        shown = found(name).tables[position]
        return shown.header, *shown.rows

    assert table("markov_with_only_a_nonnegative_mean") == (("X", "probability"), ("-1", "1/2"), ("1", "1/2"))
    paths = (("C(1)", "C(2)", "probability"), ("0", "0", "1/2"), ("1", "1", "1/2"))
    assert table("hoeffding_without_independence") == paths
    stakes = (("i", "past", "A(i)"), ("1", "-1", "-1"), ("1", "1", "1"))
    assert table("stakes_that_see_the_current_round", 1) == stakes
    assert [name for name, _ in found("uncorrelated_means_uninformative").failure.where] == ["U", "Y"]


def test_a_hypothesis_whose_supremum_is_infinite_is_not_met():
    sequent = Lemma(given=[sup(Reals, lambda x: t * x**2) >= 1], claim=t <= 0).sequent
    model = Model({sequent.variables[0]: holds(sequent.given[0].args[0], Model({}))})
    assert holds(sequent.given[0], model) and certify(sequent, model).status == "undecided"


def test_a_map_that_is_read_past_its_indices_refutes_nothing():
    a = Map("a", indices(n), Reals)
    finding = search(Lemma(claim=a(n + 1) <= 0).sequent, effort="light")
    assert finding.counterexample is None and finding.undefined


def test_independent_variables_may_have_unlike_laws():
    Xs = Independent("X", Reals, n)
    (table,) = search(Lemma(claim=Eq(E(Xs(1)), E(Xs(n)))).sequent).counterexample.tables
    assert {row[0] for row in table.rows} == {"1", "2"}


def test_a_martingale_is_simulated_as_independent_steps():
    rows = simulate(ALL["azuma"], sizes=[4, 400], values={"t": 4}).growth.rows
    assert rows[0].truth.value == pytest.approx(1 / 16) and all(row.truth.value <= row.bound for row in rows)
    assert rows[-1].at == 400 and rows[-1].truth.exact


def test_damaged_rays_are_refused():
    model = found("convexity_the_wrong_way")
    assert replay(ALL["convexity_the_wrong_way"], model.data | {"rays": []}).status == "inadmissible"
    with pytest.raises(InputError, match='"rays" lists maps'):
        replay(ALL["convexity_the_wrong_way"], model.data | {"rays": ["a"]})


def test_a_true_gaussian_identity_draws_no_evidence():
    g = Gaussians("g", n)
    finding = search(Lemma(claim=Eq(E(exp(level * summed(g))), exp(n * level**2 / 2))).sequent)
    assert (finding.counterexample, finding.evidence) == (None, None)


def test_a_constant_that_no_value_suits_is_refuted():
    verdict = check(Lemma(claim=E(abs(summed(r))) <= Unknown("C") * (n - 1), proof=by()))
    assert verdict.status == "refuted" and verdict.counterexample.failure.where == (("C", "any value"),)
    # A claim that weakens as its constant falls is no better refuted than one that weakens as it grows.
    assert search(Lemma(claim=P(summed(r) >= t) <= exp(-Unknown("C") * t)).sequent).counterexample is None


def test_a_constant_that_only_grows_is_a_gap_with_its_rate():
    verdict = check(Lemma(claim=E(abs(summed(r))) <= Unknown("C"), proof=by()))
    growth = verdict.brackets["C"].growth
    assert verdict.status == "gap" and (growth.symbol.name, growth.exponent) == ("n", Fraction(1, 2))
    text = " ".join(str(verdict).split())
    assert "grow like √n" in text and "met the hypotheses" in text
    assert (
        bracket(Lemma(claim=E(abs(summed(r))) <= Unknown("C") * n).sequent, effort="light")["C"].growth
        is None
    )


def test_hypothesis_seeds_even_a_light_search():
    finding = search(ALL["hoeffding"].sequent, effort="light")
    assert finding.drawn and f"Hypothesis seeded {finding.drawn} batch" in finding.summary()


@settings(max_examples=1, deadline=None, database=None)
@given(st.just(0))
def test_a_search_runs_inside_a_users_own_property_test(seed):
    assert search(ALL["popoviciu"].sequent, seed=seed, effort="light").qualified


@pytest.mark.parametrize("name", ["variance_factor", "fast_rate", "sample_size"])
def test_a_constant_that_exists_is_not_said_to_grow(name):
    assert bracket(cases("fresh_constants")[name].sequent)["C"].growth is None
