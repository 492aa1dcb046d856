"""The compiled loops against their definitions, at sizes on both sides of each block boundary."""

import numpy as np
import pytest
from support import needs

needs("numba")

from radproof.data.loops import compiled, plain  # noqa: E402


@pytest.fixture(params=["1", "3"])
def rng(request, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", request.param)
    return np.random.default_rng(int(request.param))


@pytest.mark.parametrize(("rows", "count", "width"), [(1, 1, 1), (3, 5, 17), (9, 2, 16), (300, 70, 500)])
def test_mean_spread(rng, rows, count, width):
    args = (
        rng.normal(size=(rows, count)),
        rng.random(rows),
        rng.normal(size=(count, width)),
        rng.random(width),
    )
    assert compiled.mean_spread(*args) == pytest.approx(plain.mean_spread(*args))


@pytest.mark.parametrize(("bits", "count"), [(1, 1), (7, 3), (11, 1), (13, 70), (16, 20_000), (24, 9)])
def test_total_distance(rng, bits, count):
    codes = rng.integers(0, 1 << bits, count)
    assert compiled.total_distance(codes, bits) == plain.total_distance(codes, bits)


@pytest.mark.parametrize(
    ("length", "words", "count"), [(1, 1, 1), (13, 129, 7), (40, 300, 900), (1100, 2, 3)]
)
def test_nearest(rng, length, words, count):
    args = [rng.integers(-(2**63), 2**63, (n, length)) for n in (words, count)]
    assert (compiled.nearest(*args) == plain.nearest(*args)).all()
    opposite = np.zeros((1, length), np.int64), np.full((1, length), -1, np.int64)
    assert compiled.nearest(*opposite) == [64 * length]


@pytest.mark.parametrize("dtype", [np.int8, np.float32, np.float64])
@pytest.mark.parametrize(
    ("size", "width", "ties"), [(1, 1, 0), (121, 129, 0.5), (700, 3, 0.995), (40_000, 65, 0)]
)
def test_walk(rng, dtype, size, width, ties):
    steps = rng.choice(np.array([-1, 1], dtype), (size, width))
    steps[:, 0] = -1  # this sum would overflow a narrow type
    orders = np.array([rng.permutation(size) for _ in range(4)], np.int32)
    cuts = rng.random(orders.shape) >= ties
    cuts[:, -1] = True
    assert (compiled.walk(steps, orders, cuts) == plain.walk(steps, orders, cuts)).all()
