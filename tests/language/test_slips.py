"""Each ordinary slip spoils its own statement alone, and is told with its line and what to write."""

import subprocess
import sys

import pytest
from sympy import Interval, Rational, Symbol, sqrt

from radproof import Distribution, IllFormed, Lemma, Map, Sample, Space, check, load, mean

MORE = (
    "import math, sympy; n = Symbol('n', integer=True, positive=True); T = Sample('T', D, n); "
    "r = Signs('r', m); F = FunctionClass('F', X, Reals); Z = Sample('Z', Distribution('Q', X, Reals), m); "
    "W = Distribution('W', Vectors('V')); before = Lemma(claim=x <= 1); "
    "V = Vectors('U'); A = Point('A', Matrices(V, V))"
)
SLIPS = {
    "claim=mean(D, g) == mean(S, g)": "Eq(a, b) for `==`",
    "claim=P(mean(S, g) != 0) <= 1": "Ne(a, b) for `!=`",
    "given=[m == 1], claim=x <= 1": "Eq(a, b) for `==`",
    "claim=x <= 1 and m <= 2": "And, Or and Not for `and`",
    "claim=forall(F, lambda f: mean(D, f) <= 1) and x <= 1": "write And(p, q)",
    "given=[0 < x < 1], claim=x <= 1": "And(0 < x, x < 1)",
    "claim=x <= 1 & x <= 2": "And(p, q)",
    "claim=x <= max(m, n)": "Max and Min",
    "claim=mean(Z, lambda x: 1) <= 1": "write `lambda x, y: ...`",
    "claim=mean(lambda x: g(x), S) <= 1": "sources first",
    "claim=mean(S, lambda x: x + 1) <= 1": "is a point of X, not a number",
    "claim=mean(S, lambda x: 2 * (g(x) > 0)) <= 1": "indicator(...)",
    "claim=mean(S, T, lambda a, b: g(a) * g(b)) <= 1": "S has m points and T has n",
    "claim=mean(F, g) <= 1": "F is a class",
    "claim=x <= Symbol('x')": "two different things in this statement are named x",
    "claim=sympy.E(mean(S, g)) <= 1": "import E from radproof",
    "claim=E**x <= 1": "exp(1)",
    "claim=E[mean(S, g)] <= 1": "round brackets",
    "claim=x <= math.log(m)": "from sympy import exp, log, sqrt",
    "claim=x <= m^2": "`**`",
    "claim=x <= m(x + 1)": "to multiply, write `*`",
    "claim=x <= beta * m": "as Symbols",
    "claim=x <= math.exp(-900) * m": "may have been rounded",
    "claim=x <= 1 / (x - x)": "divides by zero",
    "claim=norm(A**-1) >= 0": "assume Eq(A @ B, identity(V))",
    "claim=norm(A**-1 @ V.zero) >= 0": "assume Eq(A @ B, identity(V))",
    "claim=sympy.det(A) >= 0": "no power, inverse or determinant",
    "claim=A.det() >= 0": "no power, inverse or determinant",
    "claim=card(image(F, lambda f: mean(D, f) >= 0)) >= 1": "use subclass",
    "claim=growth(image(V, lambda v: v), m) >= 1": "are not functions",
    "claim=card(subclass(S, lambda z: g(z) >= 0)) >= 0": "indices(S.size)",
    "claim=x <= sin(x)": "whose functions are",
    "claim=x <= Function('f')(x)": 'Map("f"',
    "claim=mean(S, g) <= E(mean(r, S, lambda r, x: r * g(x)))": "write E(..., r)",
    "claim=mean(S, g)": "is a term, not a claim",
    "claim=lambda x: x <= 1": "needs a binder",
    "claim='x <= 1'": "without the quotes",
    "claim=[x <= 1, x <= 2]": "And(p, q)",
    "given=[before], claim=x <= 1": "proof=by(before)",
    "claim=g <= 1": "apply it, as in g(x)",
    "claim=x <= log(F)": "F is a class",
    "claim=mean(S, lambda x: F(x)) <= 1": "sup(F, lambda f: ...)",
    "claim=empirical_rademacher(2 * F, S) <= 1": "image(F,",
    "claim=empirical_rademacher(F, Z) <= 1": "S.inputs",
    "claim=sum(g(z) for z in S) <= 1": "total(...)",
    "claim=len(S) <= 1": "S.size",
    "claim=risk(zero_one, g, D) <= 1": "labelled examples",
    "claim=mean(W, lambda v: v @ v) <= 1": "dot(v, v)",
    "claim=0 * mean(S, lambda: 1) <= x": "the lambda of mean",
    "claim=x <= 1, proof='by McDiarmid'": "a proof is not text",
    "claim=x <= 1, proof=before": "proof=by(before)",
    "claim=x <= 1, proof=by('before')": "the statements themselves",
    "claim=x <= 1, expect='refute'": "Did you mean refuted?",
    "claim=x <= 1, proof=steps(x, at_most(1, 'clearly'))": "note='clearly'",
    "claim=x <= 1, proof=steps(x, at_most(1, expect='gapp'))": "Did you mean gap?",
    "claim=x <= 1, proof=steps(at_most(1))": "starts with a term",
}


@pytest.mark.parametrize(("written", "advice"), SLIPS.items(), ids=list(SLIPS))
def test_a_slip(theorem_file, written, advice):
    (file,) = load(theorem_file(f"{MORE}\nmine = Lemma({written})\nafter = Lemma(claim=x <= 2)"))
    before, mine, after = file.statements
    verdict = check(mine)
    assert verdict.status == "error" and "bounds.py:6: " in verdict.message and advice in verdict.message
    assert before.slip is None and after.slip is None and not file.slips


def test_a_statement_with_no_variable_of_its_own_is_still_checked(theorem_file):
    (file,) = load(theorem_file("a = Lemma(claim=x <= 1)\na = Lemma(claim=x <= 2)\nLemma('3', claim=x <= 3)"))
    assert [statement.name for statement in file.statements] == ["Lemma at line 5", "a", "Lemma 3"]


def test_outside_a_file_a_slip_is_raised_at_once():
    X = Space("X")
    S = Sample("S", Distribution("D", X), 3)
    with pytest.raises(IllFormed, match=r"test_slips.py:\d+: the lambda of mean"):
        mean(S, lambda x, y: 1)
    with pytest.raises(IllFormed, match="apply it"):
        sqrt(Map("g", X, Interval(0, 1)))


def test_a_short_decimal_is_read_exactly():
    assert Lemma(claim=Symbol("x", real=True) <= 0.05).bound == Rational(1, 20)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_terms_past_the_limits_are_refused_under_caps_on_memory_and_time(theorem_file):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    path = theorem_file("""
        from functools import reduce
        deep = Lemma(claim=Le(x, reduce(lambda a, _: mean(D, lambda z: a * g(z)), range(500), x)))
        wide = Lemma(claim=Le(x, reduce(lambda a, _: mean(D, lambda z: a * g(z) + a**2), range(60), x)))
        long = Lemma(claim=x <= 10**10**5)
        """)
    command = [sys.executable, "-m", "radproof", "check", path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)
    assert result.returncode == 1 and not result.stderr
    for said in (":6: this term is nested more than 150", ":7: written out", ":8: this number has more"):
        assert said in result.stdout
