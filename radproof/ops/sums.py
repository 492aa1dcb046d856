"""Means, which sums, integrals and probabilities are made of; suprema; and sensitivities."""

from __future__ import annotations

from radproof.ops.arithmetic import absolute, maximum, minimum, mul, sub
from radproof.ops.base.duties import Growth, Need, Size
from radproof.ops.base.entries import NumberOp, Sign, ValueOp, never, unbounded
from radproof.ops.base.sorts import carrier, sign, sort_of, space_of, widened
from radproof.ops.base.surface import Form, Lambda, Level, Misuse, Space, word
from radproof.ops.base.term import Term, bind, bind_all, fresh, opened
from radproof.ops.functions import replaced
from radproof.ops.laws import GAUSSIAN, uniform
from radproof.ops.sets import growth_of_body


def _check_exists(t: Term, need: Need) -> None:
    need.inhabited(t.domain)
    need.bounded(t)


def _sign_of_body(t: Term) -> int:
    return sign(opened(t)[1])


def _growth_of_mean(t: Term, size: Size) -> Growth:
    """What grows like a polynomial in boundedly many Gaussians has a mean."""
    law, *count = t.domain.args if t.domain.op == "power" else (t.domain,)
    return size.under(
        t, lambda x: frozenset({x}) if law == GAUSSIAN and not size.of(*count) else size.of(t.domain)
    )


NumberOp(
    "mean",
    "under `uniform(indices(m))`, 1/m times a sum; under `power`, an expectation over a sample",
    takes="ln",
    defined=_check_exists,
    sign=_sign_of_body,
    whole=never,
    growth=_growth_of_mean,
    form=None,
    binds=True,
)
ValueOp(
    "vmean",
    "the mean of a vector",
    takes="lv",
    defined=_check_exists,
    space=lambda t: widened(space_of(t.open()[1])),
    growth=_growth_of_mean,
    form=None,
    binds=True,
)


@word
def _integral(span: Space, function: Lambda) -> Term:
    """The integral over an interval with finite ends, the first below the second."""
    if span.op != "interval" or any(end.op == "infinity" for end in span.args):
        raise Misuse("an integral runs over an Interval with finite ends")
    t, body = function(uniform(span), "t")
    if sort_of(body) != "number":
        raise Misuse("{0} is no number, so it has no integral", body)
    return mul(sub(span.args[1], span.args[0]), bind("mean", t, body))


NumberOp(
    "sup",
    "the supremum over a set, or over a law's space",
    takes="[sl]n",
    defined=_check_exists,
    sign=_sign_of_body,
    whole=never,
    growth=growth_of_body,
    form=Form(r"\sup_{#1}", Level.OPEN),
    binds=True,
    over_union=maximum,
)
NumberOp(
    "inf",
    "the infimum over a set, or over a law's space",
    takes="[sl]n",
    defined=_check_exists,
    sign=lambda t: min(Sign.NONNEGATIVE, _sign_of_body(t)),
    whole=never,
    growth=growth_of_body,
    form=Form(r"\inf_{#1}", Level.OPEN),
    binds=True,
    over_union=minimum,
)


def _samples(function: Term) -> list[Term]:
    """A new variable for each of a function's nested lambdas."""
    if function.op != "lam":
        return []
    sample = fresh(function.name, carrier(function.domain))
    return [sample, *_samples(function.at(sample))]


def _sensitivity_definition(t: Term) -> Term:
    samples, before, after = _samples(t.args[0]), t.args[0], t.args[0]
    index = t.args[1] if len(t.args) > 1 else fresh("k", carrier(t.args[0].domain).args[0])
    points = [fresh("z", sample.domain.args[1]) for sample in samples[: t.data]]
    for k, sample in enumerate(samples):
        before, after = (
            before.at(sample),
            after.at(replaced(sample, index, points[k]) if k < t.data else sample),
        )
    return bind_all("sup", [*samples, *[index] * (len(t.args) == 1), *points], absolute(sub(before, after)))


def _check_sensitivity(t: Term, need: Need) -> None:
    places = [sample.domain.args[0] for sample in _samples(t.args[0])[: t.data]]
    need.equal(places, "{0} has samples of two sizes", t)
    need.defined(_sensitivity_definition(t))
    for index in t.args[1:]:
        need.member(index, places[0])


sensitivity = NumberOp(
    "sensitivity",
    "the most that nested lambdas, one for each sample, change when the first `data` samples have a point "
    "replaced, all at one index: any, or the one given",
    takes="fn?",
    defined=_check_sensitivity,
    definition=_sensitivity_definition,
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=unbounded,
    form=None,
)
