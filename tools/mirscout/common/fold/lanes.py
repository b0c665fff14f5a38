"""A Numba type for a run of table cells held in vector registers, and the arithmetic on it.

Folding needs two operations: `either` joins alternatives and `both` joins the parts of one
structure. On integers (energies) they are min and +; on floats (Boltzmann weights) + and *.
A recurrence written with them therefore serves the minimum free energy and the partition
function alike. LLVM maps the vectors to whatever the processor has, and the order of all
operations is fixed here, so results do not depend on the processor.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

VECTOR_BYTES = 64
IMPOSSIBLE = {"int16": 32_767, "int32": 10_000_000, "float32": 0.0, "float64": 0.0}
INT32 = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        # A whole row of a genome scan at once shares each loop's bookkeeping among 160 cells.
        self.vectors = 5 if dtype == types.int16 else 1
        self.width = VECTOR_BYTES * 8 // dtype.bitwidth
        super().__init__(name=f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        vector = ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.width)
        super().__init__(manager, lanes, ir.ArrayType(vector, lanes.vectors))


def aligned(shape: tuple[int, ...], fill: float, dtype: Any) -> np.ndarray:
    """An array that starts on a cache line."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(size + VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES
    array = raw[start : start + size].view(dtype).reshape(shape)
    array.fill(fill)
    return array


def vector_pointers(
    context: Any, builder: Any, kinds: Any, values: Any, width: int, count: int
) -> list[Any]:
    """Point at `count` vectors in a row, given the types and values of (array, row, column)."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    row, column = (context.cast(builder, values[k], kinds[k], types.intp) for k in (1, 2))
    index = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    if numba.config.BOUNDSCHECK:
        for cell in (index, builder.add(index, index.type(width * count - 1))):
            cgutils.do_boundscheck(context, builder, cell, array.nitems, 0)
    vector = ir.VectorType(context.get_value_type(kinds[0].dtype), width)
    first = builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())
    return [builder.gep(first, [INT32(number)]) for number in range(count)]


def load_vectors(
    context: Any, builder: Any, kinds: Any, values: Any, width: int, count: int
) -> list[Any]:
    pointers = vector_pointers(context, builder, kinds, values, width, count)
    return [builder.load(pointer, align=1) for pointer in pointers]


def shuffle(builder: Any, first: Any, second: Any, order: Any) -> Any:
    order = list(order)
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(order))(order))


def call_llvm(builder: Any, name: str, *arguments: Any) -> Any:
    signature = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def as_vectors(context: Any, builder: Any, value: Any, source: Any, lanes: Lanes) -> list[Any]:
    """The vectors of some lanes, or of a number copied to every lane."""
    if isinstance(source, Lanes):
        return cgutils.unpack_tuple(builder, value, lanes.vectors)
    cell = context.cast(builder, value, source, lanes.dtype)
    empty = ir.VectorType(cell.type, lanes.width)(ir.Undefined)
    vector = builder.insert_element(empty, cell, INT32(0))
    return [shuffle(builder, vector, vector, [0] * lanes.width)] * lanes.vectors


def _is_energy(value: Any) -> bool:
    return isinstance(getattr(value.type, "element", value.type), ir.IntType)


def _emit_either(builder: Any, a: Any, b: Any) -> Any:
    return _emit_where_less(builder, a, b, a, b) if _is_energy(a) else builder.fadd(a, b)


def _emit_both(builder: Any, a: Any, b: Any) -> Any:
    if not _is_energy(a):
        return builder.fmul(a, b)
    # Saturation keeps the narrow IMPOSSIBLE from wrapping round into a good energy.
    saturating = {"i16": "i16", "<32 x i16>": "v32i16"}.get(str(a.type))
    return (
        call_llvm(builder, f"llvm.sadd.sat.{saturating}", a, b) if saturating else builder.add(a, b)
    )


def _emit_where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.icmp_signed("<", a, b), then, otherwise)


def _lane_wise(emit: Callable[..., Any], *kinds: Any) -> Any:
    """Signature and code of an operation on numbers, lanes or a mixture."""
    result = next((kind for kind in kinds if isinstance(kind, Lanes)), kinds[0])

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        typed = zip(args, sig.args, strict=True)
        if not isinstance(result, Lanes):
            return emit(builder, *(context.cast(builder, *operand, result) for operand in typed))
        operands = (as_vectors(context, builder, *operand, result) for operand in typed)
        return cgutils.pack_array(builder, [emit(builder, *v) for v in zip(*operands, strict=True)])

    return result(*kinds), generate


@intrinsic
def either(typing: Any, a: Any, b: Any) -> Any:
    return _lane_wise(_emit_either, a, b)


@intrinsic
def both(typing: Any, a: Any, b: Any) -> Any:
    return _lane_wise(_emit_both, a, b)


@intrinsic
def minus(typing: Any, a: Any, b: Any) -> Any:
    """Integers only; wraps round."""
    return _lane_wise(lambda builder, x, y: builder.sub(x, y), a, b)


@intrinsic
def where_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Integers only."""
    return _lane_wise(_emit_where_less, a, b, then, otherwise)


@intrinsic
def rectified(typing: Any, a: Any) -> Any:
    """Floats only: 0 for what is below it."""

    def emit(builder: Any, x: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", x, x.type(None)), x, x.type(None))

    return _lane_wise(emit, a)


def _constant(result: Callable[[Any], Any], value: Callable[[Any], float]) -> Any:
    @intrinsic
    def constant(typing: Any, table: Any) -> Any:
        kind, number = result(table.dtype), value(table.dtype)

        def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            stored = context.get_value_type(kind)
            if isinstance(kind, Lanes):
                return stored([stored.element(number)] * kind.vectors)
            return stored(number)

        return kind(table), generate

    return constant


# Each takes a table, only to learn its cell type.
lane_count = _constant(
    lambda cell: types.intp, lambda cell: Lanes(cell).vectors * Lanes(cell).width
)
impossible = _constant(lambda cell: cell, lambda cell: IMPOSSIBLE[cell.name])
impossible_lanes = _constant(Lanes, lambda cell: IMPOSSIBLE[cell.name])
neutral = _constant(lambda cell: cell, lambda cell: 0 if isinstance(cell, types.Integer) else 1.0)


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    kind = Lanes(table.dtype)

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        vectors = load_vectors(context, builder, sig.args, args, kind.width, kind.vectors)
        return cgutils.pack_array(builder, vectors)

    return kind(table, row, column), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> None:
        pointers = vector_pointers(context, builder, sig.args, args, value.width, value.vectors)
        for number, pointer in enumerate(pointers):
            builder.store(builder.extract_value(args[3], number), pointer, align=1)

    return types.void(table, row, column, Lanes(table.dtype)), generate


@intrinsic
def where_flagged(typing: Any, flags: Any, row: Any, column: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        found = load_vectors(context, builder, sig.args, args, then.width, then.vectors)
        choices = (cgutils.unpack_tuple(builder, lanes, then.vectors) for lanes in args[3:])
        chosen = [
            builder.select(builder.icmp_unsigned("!=", flag, flag.type(0)), yes, no)
            for flag, yes, no in zip(found, *choices, strict=True)
        ]
        return cgutils.pack_array(builder, chosen)

    return then(flags, row, column, then, otherwise), generate


@intrinsic
def either_lane(typing: Any, value: Any) -> Any:
    """Join all lanes into one number."""

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        vector, *others = cgutils.unpack_tuple(builder, args[0], value.vectors)
        for other in others:
            vector = _emit_either(builder, vector, other)
        while half := vector.type.count // 2:
            halves = (shuffle(builder, vector, vector, range(k, k + half)) for k in (0, half))
            vector = _emit_either(builder, *halves)
        return builder.extract_element(vector, INT32(0))

    return value.dtype(value), generate
