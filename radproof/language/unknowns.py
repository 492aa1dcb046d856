"""Constants that a proof is to derive."""

from __future__ import annotations

import itertools
from typing import Any

from radproof.language.errors import IllFormed
from radproof.language.lowering import as_number, defers_errors, is_parameter, lower, node
from radproof.terms import build as b

# How the name of a `big_O`'s constant starts, until its statement names it.
ORDER = "O "


_orders = itertools.count()


def Unknown(name: str, *symbols: Any) -> Any:
    """A non-negative constant to derive: a number, or an expression in just these symbols."""
    allowed = [lower(symbol) for symbol in symbols]
    if not isinstance(name, str) or not all(map(is_parameter, allowed)):
        raise IllFormed('an Unknown takes its name and then symbols, as in Unknown("K", a, b)')
    return node(b.unknown(*allowed, data=name))


@defers_errors
def big_O(term: Any) -> Any:
    """The term times an absolute constant, which is an `Unknown` of its own."""
    value = as_number(term)
    constant = b.unknown(data=f"{ORDER}{next(_orders)}")
    return node(b.notation("big_O", "O(#1)", b.mul(constant, value), value))
