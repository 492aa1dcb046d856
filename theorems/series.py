"""Series and integrals

Laws on infinite sums. Each follows from the partial sums, and every later proof may use it unasked.
"""

from sympy import Eq, Interval, Naturals, exp, oo, symbols

from radproof import (
    Lemma,
    P,
    Random,
    Uniform,
    by,
    equals,
    finite,
    fix,
    have,
    indicator,
    integers,
    integral,
    steps,
    total,
    when,
)
from radproof.theorems.axioms import partial_integrals, partial_sums

q = symbols("q", positive=True)
y = symbols("y", nonnegative=True)
a = symbols("a", real=True)


def series(term):
    return total(Naturals, term)


def summable(term, bound):
    each = fix(Naturals, lambda n: have(total(integers(1, n), term) <= bound))
    return {"claim": series(term) <= bound, "proof": steps(each, by(partial_sums.at(a=term, b=bound)))}


def inverse_square(k):
    return 1 / k**2


def power(k):
    return q**k


def inverse_power(k):
    return 1 / q**k


inverse_squares_series = Lemma(**summable(inverse_square, 2), law=when(series(inverse_square)))
_geometric_series_converges = Lemma(given=[q < 1], **summable(power, q / (1 - q)))

geometric_series = Lemma(
    title="The geometric series",
    given=[q < 1],
    claim=Eq(series(power), q / (1 - q)),
    proof=steps(
        have(finite(series(power)), by(_geometric_series_converges.at(q=q))),
        have(Eq(series(power), q + q * series(power))),
    ),
    law=when(series(power)),
)

falling_geometric_series = Lemma(
    title="The geometric series",
    given=[q > 1],
    claim=Eq(series(inverse_power), 1 / (q - 1)),
    proof=by(geometric_series.at(q=1 / q)),
    law=when(series(inverse_power)),
)

below_y = integral(Interval(0, oo), lambda x: indicator(x < y))

length_of_an_interval = Lemma(
    claim=Eq(below_y, y),
    proof=steps(y, equals(integral(Interval(0, y), lambda x: 1)), equals(below_y)),
    law=when(below_y),
)

b, level = symbols("b y", real=True)
U = Random("U", Uniform(a, b))


def uniform_chance(event, opposite, rest):
    """The `opposite` event is that the draw falls inside the interval `rest`."""
    length = rest.end - rest.start
    inside = integral(Interval(a, b), lambda x: indicator(opposite(x)))
    return {
        "title": "The uniform law",
        "given": [a < b, a <= level, level <= b],
        "claim": Eq((b - a) * P(event), b - a - length),
        "proof": steps(length, equals(integral(rest, lambda x: 1)), equals(inside)),
        "law": when(P(event)),
    }


uniform_below = Lemma(**uniform_chance(U <= level, lambda x: x > level, Interval(level, b)))
uniform_above = Lemma(**uniform_chance(U >= level, lambda x: x < level, Interval(a, level)))


def decay(x):
    return exp(-q * x)


exponential_integral = Lemma(
    claim=integral(Interval(a, oo), decay) <= decay(a) / q,
    proof=steps(
        fix(Interval(a, oo), lambda end: have(integral(Interval(a, end), decay) <= decay(a) / q)),
        by(partial_integrals.at(f=decay, a=a, b=decay(a) / q)),
    ),
    law=when(integral(Interval(a, oo), decay)),
)
