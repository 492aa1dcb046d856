"""What users write: sympy objects, lowered once into terms."""

from inspect import ismodule as _ismodule

from radproof.language.binders import (
    E,
    P,
    exists,
    forall,
    inf,
    mean,
    sensitivity,
    sup,
    total,
)
from radproof.language.classes import FunctionClass, LinearClass, Posteriors, hull, image, subclass
from radproof.language.definitions import (
    empirical_gaussian,
    empirical_rademacher,
    gaussian,
    loss_class,
    minimisers,
    notation,
    rademacher,
    risk,
    variance,
    zero_one,
)
from radproof.language.errors import IllFormed
from radproof.language.measures import card, covering_number, lipschitz
from radproof.language.objects import (
    Ball,
    Distribution,
    Gaussians,
    Map,
    Point,
    Sample,
    Signs,
    Space,
    Unknown,
    Vectors,
    indices,
    join,
)
from radproof.language.proofs import (
    assume,
    at_least,
    at_most,
    auto,
    by,
    cases,
    cited,
    equals,
    fix,
    have,
    obtain,
    steps,
    when,
    with_probability,
)
from radproof.language.statements import Corollary, Lemma, Proposition, Statement, Theorem
from radproof.language.typed import watch as _watch
from radproof.language.words import dot, growth, indicator, integral, kl, norm, vc_dimension

_watch()

__all__ = [name for name, value in globals().items() if name[0] != "_" and not _ismodule(value)]
