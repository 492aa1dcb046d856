"""The inequalities that a claim is about, inside its confidence statements and quantifiers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from radproof.terms import Probability, Term, bind, build as b


class NestedInequality(NamedTuple):
    """`variables` are those bound around the relation, and `premises` the conditions on them."""

    relation: Term
    rebuilt: Callable[[Term], Term]
    variables: tuple[Term, ...] = ()
    premises: tuple[Term, ...] = ()

    @property
    def samples(self) -> list[Term]:
        return [x for x in self.variables if x.domain.op == "power"]

    @property
    def quantified(self) -> list[Term]:
        return [x for x in self.variables if x.domain.op != "power"]


def _around(
    inner: Iterator[NestedInequality], wrap: Callable[[Term], Term], *variables: Term
) -> Iterator[NestedInequality]:
    for found in inner:
        yield found._replace(
            rebuilt=lambda t, found=found: wrap(found.rebuilt(t)),  # type: ignore[misc]
            variables=(*variables, *found.variables),
        )


def _in_argument(t: Term, position: int) -> Iterator[NestedInequality]:
    def wrap(part: Term) -> Term:
        return t.with_args([*t.args[:position], part, *t.args[position + 1 :]])

    return _around(inequalities(t.args[position]), wrap)


def inequalities(t: Term) -> Iterator[NestedInequality]:
    """Each inequality whose weakening weakens the claim."""
    if t.op == "forall" or Probability.of(t):
        variable, body = t.open()
        yield from _around(inequalities(body), lambda part: bind(t.op, variable, part), variable)
    elif t.op == "notation" or b.is_indicator(t):
        yield from _in_argument(t, 0)
    elif t.op == "and":
        yield from (found for position in range(len(t.args)) for found in _in_argument(t, position))
    elif t.op == "implies":
        yield from (found._replace(premises=(t.args[0], *found.premises)) for found in _in_argument(t, 1))
    elif t.op in ("le", "lt"):
        yield from (
            _in_argument(t, 1) if Probability.of(t.args[1]) else [NestedInequality(t, lambda part: part)]
        )
