"""128 bytes of numbers in vector registers, for numba. LLVM fits them to whatever the processor has.

Left to itself, LLVM keeps a walk's running sums in memory, and the average of stumps takes two to five times
as long. `load` and `store` take a C-contiguous array and a flat position, and check no bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

BYTES = 128


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"{self.count} x {dtype}")


@register_model(_Lanes)  # type: ignore[untyped-decorator]
def _model(manager: Any, lanes: _Lanes) -> Any:
    vector = ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count)
    return models.PrimitiveModel(manager, lanes, vector)


# It takes a function of the arguments' types, which gives the signature and the code generator.
_operation: Callable[[Callable[..., Any]], Any] = intrinsic


def _address(context: Any, builder: Any, signature: Any, args: Any, count: int) -> Any:
    array = signature.args[0]
    start = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
    return builder.bitcast(start, ir.VectorType(context.get_value_type(array.dtype), count).as_pointer())


@_operation
def load(_: Any, array: Any, position: Any) -> Any:
    lanes = _Lanes(array.dtype)

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, lanes.count), align=1)

    return lanes(array, types.intp), code


@_operation
def store(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, lanes.count), align=1)

    return types.none(array, types.intp, _Lanes(array.dtype)), code


@_operation
def add(_: Any, x: Any, y: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*args) if isinstance(x.dtype, types.Float) else builder.add(*args)

    return x(x, x), code


def _choice(relation: str) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_float = isinstance(signature.return_type.dtype, types.Float)
        return builder.select(
            (builder.fcmp_ordered if is_float else builder.icmp_signed)(relation, *args), *args
        )

    return _operation(lambda _, x, y: (x(x, x), code))


larger, smaller = _choice(">"), _choice("<")


@_operation
def popcount(_: Any, word: Any) -> Any:
    """The bits that are set in one whole number."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])
