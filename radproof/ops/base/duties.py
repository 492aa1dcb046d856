"""What an entry may ask of the kernel, to say when a term is defined and how it grows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from radproof.ops.base.term import Term


class Need(Protocol):
    """Side conditions in one scope. Each raises unless it is met; {0}, {1} in a `cause` are the `terms`."""

    def that(self, condition: object, cause: str, *terms: Term) -> None:
        """A condition on the form of a term."""

    def shown(self, claim: Term, cause: str, *terms: Term) -> None:
        """The claim follows from the scope's hypotheses."""

    def defined(self, t: Term) -> Term:
        """The term has a value. It comes back unfolded."""

    def equal(self, terms: Sequence[Term], cause: str, *shown: Term) -> None:
        """These defined terms have one normal form."""

    def inhabited(self, *sets: Term) -> None:
        """Each set has a member."""

    def member(self, t: Term, members: Term) -> None:
        """A defined term lies in the set."""

    def finite(self, members: Term, shown: Term) -> None:
        """The set is finite by its shape, or by the standing hypotheses."""

    def counted(self, count: Term) -> None:
        """The standing hypotheses make this count finite."""

    def bounded(self, t: Term) -> None:
        """A set, or a binder's body, is bounded."""

    def exists(self, t: Term) -> None:
        """A mean, a sum or a supremum is bounded, or else is shown to exist."""

    def assuming(self, *claims: Term) -> Need:
        """The same where the claims hold. They must be defined, each given the others in some order."""

    def for_any(self, name: str, domain: Term) -> tuple[Need, Term]:
        """The same for a new variable, and that variable."""

    def for_almost_any(self, name: str, domain: Term) -> tuple[Need, Term]:
        """The same, but under a law, for almost every point only."""


# The Gaussian variables that a term grows with, like a polynomial. It is empty if the term is bounded.
Growth = frozenset[Term]
BOUNDED: Growth = frozenset()
UNBOUNDED: Growth = frozenset({Term("infinity", (), 1)})


class Size(Protocol):
    """How terms grow as the `moving` variables vary. For a set or a law: how its members do.

    A function need only be bounded on bounded sets, unless `everywhere`.
    """

    @property
    def moving(self) -> Collection[Term]: ...

    @property
    def everywhere(self) -> bool: ...

    def of(self, *terms: Term) -> Growth:
        """How the fastest of these terms grows."""

    def under(self, binder: Term, variable: Callable[[Term], Growth]) -> Growth:
        """How a binder's body grows, given how its variable does."""

    def one_of(self, *sets: Term) -> Growth:
        """How one fixed member of a set grows. A number doesn't, but a function, a set or a law may."""

    def away_from_zero(self, t: Term) -> None:
        """Raises unless the term has a positive lower bound that does not move."""

    def at_rest(self) -> Size:
        """The same with no moving variable."""

    def assuming(self, claim: Term) -> Size: ...

    def for_any(self, name: str, domain: Term) -> tuple[Size, Term]:
        """The same with a new variable, which does not move."""
