"""What the measures and the bounds ask of a class."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from radproof.data.arrays import Array, Matrix
from radproof.data.signs import draw_signs
from radproof.errors import InputError

if TYPE_CHECKING:
    from radproof.data.bounds.losses import Loss


@dataclass(frozen=True)
class Member:
    """One function of a class: in words, by its `parameters`, and by its values on the sample."""

    description: str
    parameters: dict[str, Any]
    values: Array = field(repr=False, compare=False)


class Functions(ABC):
    """A class of functions on a sample of `size` points. Noise has a row a point, and a column a draw.

    `span`, `count` and `labelings` are facts about the class on any sample, never read off this one.
    """

    size: int
    width: int
    """The arithmetic steps that one draw costs for each point."""
    batch_cells = 1 << 25
    """The most numbers that one batch of noise should hold."""
    description: str
    attains = True
    """False if `suprema` may fall short."""
    binary = False
    """Whether its values are -1 and +1."""
    span: tuple[float, float] | None = None
    count: int | None = None

    def __repr__(self) -> str:
        return f"<{self.description}, on {self.size} points>"

    def labelings(self, size: int) -> int | None:
        """At least as many as its restrictions to any `size` points."""
        return self.count

    @abstractmethod
    def suprema(self, noise: Array) -> Array:
        """For each draw, the supremum of the mean of noise times value. Noise of type int8 is signs."""

    def sign_trials(self, rng: np.random.Generator, count: int) -> Array:
        """Independent, unbiased estimates of the Rademacher average."""
        return self.suprema(draw_signs(rng, self.size, count))

    def gaussian_trials(self, rng: np.random.Generator, count: int) -> Array:
        """As `sign_trials`, for the Gaussian average."""
        return self.suprema(rng.standard_normal((self.size, count), np.float32))

    def exact_rademacher(self, seconds: float) -> float | None:
        """The exact average, if its count of steps suggests about this long or less."""
        return None

    def exact_gaussian(self, seconds: float) -> float | None:
        """The exact average, if there is a formula for it and it is as quick."""
        return None


class HypothesisClass(Functions):
    """A class whose suprema are exact, so that a bound can be certified for it."""

    matrix: Matrix
    symmetric = False
    """Whether it holds the negative of each member."""
    assumptions: tuple[str, ...] = ("No feature was selected, scaled or learned by looking at these rows.",)

    @property
    @abstractmethod
    def extent(self) -> tuple[float, float]:
        """A range that holds each member's values on this sample."""

    @abstractmethod
    def fit(self, loss: Loss, labels: Array) -> Member:
        """A member with a small mean loss on the sample."""

    def member(self, choice: Any) -> Member:
        """The member that the user names."""
        raise InputError(f"a member of {self.description} can't be named: the best one is always found")
