"""Two things that processors do and Numba has no word for. Only kernels can call them."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray


def _address(context: Any, builder: Any, signature: Any, values: Any, of: Any) -> Any:
    first = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(first, [values[1]]), of.as_pointer())


def _prefetch(_: object, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, cgutils.int8_t)
        given = [address, *map(cgutils.int32_t, (0, 3, 1))]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [one.type for one in given])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), given)

    return numba.void(array, numba.int64), emit


def _eight_bytes(_: object, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, ir.IntType(64)), align=1)

    return numba.uint64(array, numba.int64), emit


# Starts to load this item of a contiguous array. An index out of range does no harm.
prefetch: Callable[[NDArray[Any], Any], None] = intrinsic(_prefetch)
# The bytes from this index on, of which there must be eight, with the first lowest.
eight_bytes: Callable[[NDArray[np.uint8], int], np.uint64] = intrinsic(_eight_bytes)
