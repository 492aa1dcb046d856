"""The loops of `plain`, compiled by numba on first use and cached on disk."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np

from radproof.data.arrays import Array
from radproof.data.loops.lanes import BYTES, add, add_into, larger, load, popcount, repeat, smaller, store

Loop = TypeVar("Loop", bound=Callable[..., Any])
Result = TypeVar("Result")

_GROUP = 8  # so many tables of 256 lanes stay in the second cache
_NARROW_STEPS = 120  # so many signs sum within an int8


def _compiled(loop: Loop) -> Loop:
    try:
        return cast(Loop, numba.njit(loop, cache=True, nogil=True))
    except RuntimeError:  # numba found no folder that it can write to
        return cast(Loop, numba.njit(loop, nogil=True))


def _shared(count: int, steps: float, part: Callable[[slice], Result]) -> list[Result]:
    """Run slices of range(count) on as many threads as BLAS would use, if the job is worth threads."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(count, int(limit) if limit.isdecimal() else numba.config.NUMBA_NUM_THREADS)
    if threads < 2 or steps < 1e7:
        return [part(slice(0, count))]
    parts = [slice(count * k // threads, count * (k + 1) // threads) for k in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(part, parts))


def _blocks(array: Array) -> Array:
    """The columns, padded with zeros, in blocks that fill the lanes. Each row of a block is aligned."""
    width = BYTES // array.itemsize
    shape = (-(-array.shape[1] // width), len(array), width)
    memory = np.zeros(shape[0] * shape[1] * BYTES + BYTES, np.uint8)
    blocks = memory[-memory.ctypes.data % BYTES :][: len(memory) - BYTES].view(array.dtype).reshape(shape)
    for k, block in enumerate(blocks):
        columns = array[:, k * width : (k + 1) * width]
        block[:, : columns.shape[1]] = columns
    return blocks


@_compiled
def _spread(left: Array, left_odds: Array, blocks: Array, odds: Array) -> float:
    width = blocks.shape[2]
    total, ends, sums = 0.0, np.empty((2, width)), np.empty(width)
    for b, block in enumerate(blocks):
        sums[:] = 0
        for i in range(len(left)):
            low = high = add(repeat(left[i, 0]), load(block, 0))
            for j in range(1, len(block)):
                value = add(repeat(left[i, j]), load(block, j * width))
                low, high = smaller(low, value), larger(high, value)
            store(ends, 0, low)
            store(ends, width, high)
            for k in range(width):
                sums[k] += (ends[1, k] - ends[0, k]) * left_odds[i]
        total += (sums * odds[b, 0]).sum()
    return total


def mean_spread(left: Array, left_odds: Array, right: Array, right_odds: Array) -> float:
    blocks, odds = _blocks(right), _blocks(right_odds[None])
    steps = len(left) * right.size
    return sum(_shared(len(blocks), steps, lambda part: _spread(left, left_odds, blocks[part], odds[part])))


@_compiled
def _distances(codes: Array, low: int, middle: int, first: int, last: int) -> int:
    """The cube is done a block at a time: the top bits pick the block, and the middle bits its row."""
    width = 1 << low
    weights, seeds = np.empty(width, np.uint8), np.empty((len(codes), width), np.uint8)
    for word in range(width):
        weights[word] = popcount(word)
    for j in range(len(codes)):
        seed, own = seeds[j], np.uint64(codes[j] % width)
        for word in range(width):
            seed[word] = weights[np.uint64(word) ^ own]
    block, total = np.empty(width << middle, np.uint8), 0
    for top in range(first, last):
        block[:] = 64
        for j in range(len(codes)):
            start = (codes[j] >> low) % (1 << middle) * width
            row, seed, far = (
                block[start : start + width],
                seeds[j],
                popcount((codes[j] >> low + middle) ^ top),
            )
            for k in range(width):
                row[k] = min(row[k], np.uint8(seed[k] + far))
        for bit in range(low, low + middle):
            half = 1 << bit
            for start in range(0, len(block), 2 * half):
                zeros, ones = block[start : start + half], block[start + half : start + 2 * half]
                for k in range(half):
                    zero, one = zeros[k], ones[k]
                    zeros[k], ones[k] = min(zero, np.uint8(one + 1)), min(one, np.uint8(zero + 1))
        subtotal = np.uint32(0)  # narrow sums are quicker, and a block has at most 2^24 distances
        for k in range(len(block)):
            subtotal = np.uint32(subtotal + block[k])
        total += int(subtotal)
    return total


def total_distance(codes: Array, bits: int) -> int:
    # A middle bit costs a pass over the cube, and halves the cost of seeding the blocks.
    low = min(bits, 9 if len(codes) < 1 << 14 else 6)
    middle = min(bits - low, len(codes).bit_length() - 1, 24 - low)
    blocks = 1 << (bits - low - middle)
    return sum(_shared(blocks, 1 << bits, lambda s: _distances(codes, low, middle, s.start, s.stop)))


@_compiled
def _add_distances(words: Array, codes: Array, known: Array, totals: Array) -> None:
    """Four Russians: each byte of the words meets all 256 bytes once, and each code looks its own up."""
    for start in range(0, len(codes), _GROUP):
        group = codes[start : start + _GROUP]
        for j in range(len(group)):
            word = words[start + j]
            for byte in range(256):
                row = known[256 * j + byte]
                for k in range(len(word)):
                    row[k] = popcount(np.uint8(word[k] ^ byte))
        for code in range(codes.shape[1]):
            distance = repeat(np.uint8(0))
            for j in range(len(group)):
                distance = add(distance, load(known, (256 * j + group[j, code]) * BYTES))
            add_into(totals, code * BYTES, distance)


def nearest(words: Array, codes: Array) -> Array:
    def closest(block: Array) -> Any:
        totals = np.zeros((codes.shape[1], BYTES), np.min_scalar_type(8 * len(codes) + 256))
        _add_distances(block, codes, _blocks(np.empty((256 * _GROUP, BYTES), np.uint8))[0], totals)
        return totals.min(axis=0)

    blocks, steps = _blocks(words), words.size * codes.shape[1]
    parts = _shared(len(blocks), steps, lambda part: np.concatenate([closest(b) for b in blocks[part]]))
    return np.concatenate(parts)[: words.shape[1]].astype(np.int64)


@_compiled
def _walk(steps: Array, orders: Array, cuts: Array) -> Array:
    """Partial sums are kept in the narrow type of `steps`, and carried into doubles before they overflow."""
    size, width = steps.shape
    extremes, base, narrow = np.zeros((2, width)), np.empty(width), np.zeros((4, width), steps.dtype)
    for feature in range(len(orders)):
        order, cut = orders[feature], cuts[feature]
        base[:] = 0
        for start in range(0, size, _NARROW_STEPS):
            run = low = high = load(narrow, 3 * width)
            stopped = False
            for i in range(start, min(start + _NARROW_STEPS, size)):
                run = add(run, load(steps, order[i] * width))
                if cut[i]:
                    low, high = (smaller(low, run), larger(high, run)) if stopped else (run, run)
                    stopped = True
            store(narrow, 0, low)
            store(narrow, width, high)
            store(narrow, 2 * width, run)
            if stopped:
                for k in range(width):
                    extremes[0, k] = min(extremes[0, k], base[k] + narrow[0, k])
                    extremes[1, k] = max(extremes[1, k], base[k] + narrow[1, k])
            for k in range(width):
                base[k] += narrow[2, k]
    return extremes


def walk(steps: Array, orders: Array, cuts: Array) -> Array:
    blocks = _blocks(steps)

    def features(part: slice) -> Array:
        return np.hstack([_walk(block, orders[part], cuts[part]) for block in blocks])

    parts = np.array(_shared(len(orders), len(orders) * steps.size, features))[..., : steps.shape[1]]
    return np.stack([parts[:, 0].min(axis=0), parts[:, 1].max(axis=0)])
