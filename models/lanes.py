"""Sixteen floats that Numba keeps in vector registers: one lane for each tag.

Numba won't vectorise loops this short by itself. LLVM splits these operations to fit any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from ..text.compiled import part

LANES = 16
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


def aligned(rows: int, width: int) -> np.ndarray:
    """A matrix of zeros in which no vector straddles two cache lines."""
    room = np.zeros(rows * width + LANES, np.float32)
    start = -room.__array_interface__["data"][0] // 4 % LANES
    return room[start : start + rows * width].reshape(rows, width)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any, lane: Any) -> Any:
    view = context.make_array(array_type)(context, builder, array)
    at = builder.add(builder.mul(row, builder.extract_value(view.shape, 1)), lane)
    return builder.bitcast(builder.gep(view.data, [at]), _FLOATS.as_pointer())


@intrinsic
def _load(_typing: Any, array: Any, row: Any, lane: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature.args[0], *arguments), align=4, typ=_FLOATS)

    return _lanes(array, types.intp, types.intp), generate


@intrinsic
def _store(_typing: Any, array: Any, row: Any, lane: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature.args[0], *arguments[:3]), align=4)

    return types.void(array, types.intp, types.intp, _lanes), generate


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes a function of an LLVM builder and values into one that kernels can call."""

    def decorate(build: Callable[..., Any]) -> Any:
        typed = result(*parameters), lambda _context, builder, _signature, values: build(builder, *values)
        return intrinsic((lambda _typing, a: typed) if len(parameters) == 1 else (lambda _typing, a, b: typed))

    return decorate


def _shuffle(builder: Any, value: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(_INTEGERS, order))


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _reduce(builder: Any, value: Any, merge: Callable[[Any, Any], Any]) -> Any:
    for half in (8, 4, 2, 1):
        value = merge(value, _shuffle(builder, value, [lane ^ half for lane in range(LANES)]))
    return builder.extract_element(value, ir.IntType(32)(0))


load: Any = _load  # (array, row, lane): array[row, lane : lane + 16] of a contiguous float32 matrix
store: Any = _store
larger = _operation(_lanes, _lanes, _lanes)(_larger)
_add = _operation(_lanes, _lanes, _lanes)(lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_multiply = _operation(_lanes, _lanes, _lanes)(lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
overload(operator.add, jit_options={"forceinline": True})(
    lambda a, b: (lambda a, b: _add(a, b)) if a == b == _lanes else None
)
overload(operator.mul, jit_options={"forceinline": True})(
    lambda a, b: (lambda a, b: _multiply(a, b)) if a == b == _lanes else None
)


@_operation(_lanes, types.float32)
def splat(builder: Any, value: Any) -> Any:
    return _shuffle(builder, builder.insert_element(ir.Constant(_FLOATS, None), value, ir.IntType(32)(0)), [0] * LANES)


@_operation(types.float32, _lanes)
def total(builder: Any, value: Any) -> Any:
    return _reduce(builder, value, builder.fadd)


@_operation(types.float32, _lanes)
def largest(builder: Any, value: Any) -> Any:
    return _reduce(builder, value, lambda first, second: _larger(builder, first, second))


@_operation(types.int16, _lanes, _lanes)
def first_equal(builder: Any, first: Any, second: Any) -> Any:
    """The first lane in which the two are equal, or 16."""
    bits = builder.bitcast(builder.fcmp_ordered("==", first, second), ir.IntType(LANES))
    return builder.cttz(bits, cgutils.false_bit)


@_operation(_lanes, _lanes)
def _truncate(builder: Any, value: Any) -> Any:
    return builder.sitofp(builder.fptosi(value, _INTEGERS), _FLOATS)


@_operation(_lanes, _lanes)
def _power_of_two(builder: Any, whole: Any) -> Any:
    exponent = builder.add(builder.fptosi(whole, _INTEGERS), ir.Constant(_INTEGERS, [127] * LANES))
    return builder.bitcast(builder.shl(exponent, ir.Constant(_INTEGERS, [23] * LANES)), _FLOATS)


_LOG2_E, _LN_2 = float(np.log2(np.e)), float(np.log(2))


@part
def exp(value: Any) -> Any:
    """For values of at most 0, to six digits. It stops at e^-40, well before floats lose precision and speed."""
    value = larger(value, splat(-40.0))
    whole = _truncate(value * splat(_LOG2_E) + splat(-0.5))
    x = value + whole * splat(-_LN_2)
    series = splat(1 / 6) + x * (splat(1 / 24) + x * (splat(1 / 120) + x * splat(1 / 720)))
    return (splat(1.0) + x * (splat(1.0) + x * (splat(0.5) + x * series))) * _power_of_two(whole)
