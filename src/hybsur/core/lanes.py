"""Short vectors of floats for kernels: each operation on them is one machine instruction for every register.

Numba's own vectoriser needs long loops, and ours often hold only the few samples between two knots.
These are LLVM's portable vector types, so they compile for any processor. Indices count through a
C-contiguous array as if it were flat, and are not checked.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from hybsur.core.jit import inlined
from hybsur.core.types import Array

_DOUBLE, _INTEGER = ir.DoubleType(), ir.IntType(64)


class Lanes(types.Type):
    """The type of ``count`` floats. They add, subtract and multiply with each other and with numbers."""

    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes({count})")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(_DOUBLE, lanes.count))


def _vector(builder: Any, elements: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(_DOUBLE, len(elements)), None)
    for position, element in enumerate(elements):
        vector = builder.insert_element(vector, element, _INTEGER(position))
    return vector


def _operands(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments as vectors: a number fills every lane."""
    count = signature.return_type.count
    return [
        value
        if isinstance(kind, Lanes)
        else _vector(builder, [context.cast(builder, value, kind, types.float64)] * count)
        for value, kind in zip(arguments, signature.args, strict=True)
    ]


def _define(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        vectors = {kind for kind in (left, right) if isinstance(kind, Lanes)}
        return vectors.pop() if len(vectors) == 1 else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(
            *_operands(context, builder, signature, arguments), flags=["contract"]
        )

    type_callable(operation)(lambda context: typer)
    for pair in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(operation, *pair)(lower)


for _operation, _instruction in (
    (operator.add, "fadd"),
    (operator.iadd, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
):
    _define(_operation, _instruction)


@intrinsic
def lanes(typing: Any, values: Any) -> Any:
    """A tuple of floats as a vector."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _vector(builder, cgutils.unpack_tuple(builder, arguments[0]))

    return Lanes(len(values))(types.UniTuple(types.float64, len(values))), lower


@intrinsic
def lane(typing: Any, vector: Any, position: Any) -> Any:
    """One float of a vector."""
    return types.float64(vector, types.int64), lambda _, builder, __, arguments: builder.extract_element(
        *arguments
    )


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int) -> Any:
    if kind.layout != "C" or kind.dtype != types.float64:
        raise TypeError(f"lanes need a C-contiguous float64 array, not {kind}")
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(start, ir.VectorType(_DOUBLE, count).as_pointer())


@intrinsic(prefer_literal=True)
def load(typing: Any, array: Any, index: Any, count: Any) -> Any:
    """``count`` floats, a constant number, from ``index`` on."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(
            _address(context, builder, array, arguments[0], arguments[1], count.literal_value), align=8
        )

    return Lanes(count.literal_value)(array, types.int64, count), lower


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(
            arguments[2], _address(context, builder, array, arguments[0], arguments[1], vector.count), align=8
        )

    return types.void(array, types.int64, vector), lower


@intrinsic
def at_least(typing: Any, vector: Any, floor: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, floors = _operands(context, builder, signature, arguments)
        return builder.select(builder.fcmp_ordered(">", values, floors), values, floors)

    return vector(vector, types.float64), lower


@intrinsic
def add_to_exponent(typing: Any, vector: Any, powers: Any) -> Any:
    """``vector`` times 2 to the integers that the last 12 bits of ``powers`` hold."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = ir.VectorType(_INTEGER, vector.count)
        values, shifts = (builder.bitcast(argument, bits) for argument in arguments)
        total = builder.add(values, builder.shl(shifts, ir.Constant(bits, [52] * vector.count)))
        return builder.bitcast(total, arguments[0].type)

    return vector(vector, vector), lower


@inlined
def item(array: Array, index: int) -> float:
    """One float, without the cost of allowing for a negative index."""
    return lane(load(array, index, 1), 0)


@inlined
def load_four(array: Array, index: int) -> Any:
    """Four floats of a one-dimensional array, repeating its last if it ends sooner."""
    last = len(array) - 1
    if index + 3 <= last:
        return load(array, index, 4)
    return lanes((array[index], array[min(index + 1, last)], array[last], array[last]))


@inlined
def store_four(array: Array, index: int, end: int, vector: Any) -> None:
    """Store four floats, or as many as come before ``end``."""
    if index + 4 <= end:
        store(array, index, vector)
    else:
        for position in range(end - index):
            store(array, index + position, lanes((lane(vector, position),)))
