"""Compiling with Numba, and the hashing that the kernels share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compiles on first use, keeps the result on disk, and runs without the GIL."""
    options = {"nogil": True, "error_model": "numpy"} | options
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # an account with no writable cache folder compiles at every start
        return numba.njit(**options)(function)


def part(function: Callable[..., Any]) -> Any:
    """A piece of a kernel. It allocates nothing, so it skips the reference counting that would dominate its cost."""
    options: dict[str, Any] = {"error_model": "numpy", "forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    return numba.njit(**options)(function)


# Stored models hold these hashes: changing either constant or `combine` needs a new model format.
BASE = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLE = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


@register_jitable(forceinline=True)
def combine(first: Any, second: Any) -> Any:
    """One 64-bit hash of two, for scalars in kernels and for arrays outside them."""
    mixed = (first * BASE + second) * _SCRAMBLE
    return mixed ^ (mixed >> _HALF)


class Index(NamedTuple):
    """Finds the first position of a hash in an array of hashes."""

    keys: np.ndarray
    slots: np.ndarray  # open addressing; -1 is free


def index_of(keys: np.ndarray) -> Index:
    keys = np.array(keys, np.uint64)
    return Index(keys, _fill(Index(keys, np.full(4 << len(keys).bit_length(), -1, np.int32))))


@part
def _slot(index: Index, key: np.uint64) -> int:
    mask = np.uint64(len(index.slots) - 1)
    slot = (key * _SCRAMBLE >> _HALF) & mask
    while index.slots[slot] >= 0 and index.keys[np.uint64(index.slots[slot])] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot  # pyright: ignore[reportReturnType]


@part
def find(index: Index, key: np.uint64) -> Any:
    """The position, or -1."""
    return index.slots[_slot(index, key)]


@kernel
def _fill(index: Index) -> np.ndarray:
    for position in range(len(index.keys) - 1, -1, -1):
        index.slots[_slot(index, index.keys[position])] = position
    return index.slots


@kernel
def find_all(index: Index, keys: np.ndarray) -> np.ndarray:
    found = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        found[at] = find(index, keys[at])
    return found


def number(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An id for each hash, counted from 0 in order of appearance, and where each id first appears."""
    ids, firsts = np.empty(len(hashes), np.uint32), np.empty(len(hashes), np.uint32)
    room = min(1 << 17, 1 << len(hashes).bit_length())  # a small table stays in the processor's cache
    while (
        count := _number(hashes, Index(np.empty(room, np.uint64), np.full(2 * room, -1, np.int32)), ids, firsts)
    ) < 0:
        room *= 4
    return ids, firsts[:count]


@kernel
def _number(hashes: np.ndarray, index: Index, ids: np.ndarray, firsts: np.ndarray) -> int:
    count = 0
    for at in range(len(hashes)):
        slot = _slot(index, hashes[at])
        if index.slots[slot] < 0:
            if count == len(index.keys):
                return -1
            index.slots[slot], index.keys[count], firsts[count] = count, hashes[at], at
            count += 1
        ids[at] = index.slots[slot]
    return count
