"""Operations that move cells between lanes.

LLVM has no portable spelling for these, so this is the one place that knows about processors.
Every way gives the same values.
"""

from itertools import pairwise
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from mirscout.common.fold.lanes import (
    IMPOSSIBLE,
    INT32,
    Lanes,
    as_vectors,
    call_llvm,
    load_vectors,
    shuffle,
    vector_pointers,
)

_AVX512_PERMUTES = {16: "hi", 32: "si", 64: "di"}


def _target_has(context: Any, feature: str) -> bool:
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")


def _shifts_in_registers(context: Any, lanes: Lanes) -> bool:
    return lanes.vectors > 1 and _target_has(context, "avx512bw")


@intrinsic
def fetch(typing: Any, plane: Any, row: Any, column: Any, by: Any) -> Any:
    """The first half of load(plane, row, column + by); `settle` is the second.

    An unaligned 64-byte load straddles two cache lines. Where a block is a whole row (int16,
    with -32 <= by <= 0), it is much faster to load aligned cells, combine all that share an
    offset, and shift the result once in registers. Elsewhere `fetch` does all the work.
    """
    kind = Lanes(plane.dtype)

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        column = args[2] if _shifts_in_registers(context, kind) else builder.add(*args[2:])
        vectors = load_vectors(
            context, builder, sig.args, (*args[:2], column), kind.width, kind.vectors
        )
        return cgutils.pack_array(builder, vectors)

    return kind(plane, row, types.intp, types.intp), generate


@intrinsic
def settle(typing: Any, fetched: Any, by: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not _shifts_in_registers(context, fetched):
            return args[0]
        vectors = cgutils.unpack_tuple(builder, args[0], fetched.vectors)
        order = as_vectors(context, builder, args[1], types.intp, fetched)[0]
        order = builder.add(order, order.type(list(range(fetched.width, 2 * fetched.width))))
        neighbours = pairwise([order.type(IMPOSSIBLE[fetched.dtype.name]), *vectors])
        name = "llvm.x86.avx512.vpermi2var.hi.512"
        vectors = [call_llvm(builder, name, low, order, high) for low, high in neighbours]
        return cgutils.pack_array(builder, vectors)

    return fetched(fetched, types.intp), generate


@intrinsic(prefer_literal=True)
def look_up(typing: Any, table: Any, row: Any, size: Any, codes: Any, line: Any, at: Any) -> Any:
    """table[row, code] for the codes from codes[line, at] on, which are all below `size`."""
    kind, bits = Lanes(table.dtype), table.dtype.bitwidth

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        first_cell = (*sig.args[:2], types.int32), (*args[:2], INT32(0))
        (entries,) = vector_pointers(context, builder, *first_cell, size.literal_value, 1)
        vectors = []
        for found in load_vectors(
            context, builder, sig.args[3:], args[3:], kind.width, kind.vectors
        ):
            found = builder.zext(found, ir.VectorType(ir.IntType(bits), kind.width))
            picked = _pick(context, builder, entries, size.literal_value, found)
            vectors.append(builder.bitcast(picked, context.get_value_type(kind).element))
        return cgutils.pack_array(builder, vectors)

    return kind(table, row, size, codes, line, at), generate


def _pick(context: Any, builder: Any, entries: Any, size: int, codes: Any) -> Any:
    width = codes.type.count
    if _target_has(context, "avx512bw"):
        return _by_pieces(builder, entries, size, codes, width, _avx512)
    if _target_has(context, "avx2") and codes.type.element.width < 64:
        half = width // 2
        halves = (shuffle(builder, codes, codes, range(k, k + half)) for k in (0, half))
        low, high = (_by_pieces(builder, entries, size, part, 8, _avx2) for part in halves)
        return shuffle(builder, low, high, range(width))
    return _lane_by_lane(builder, entries, codes)


def _by_pieces(builder: Any, entries: Any, size: int, codes: Any, piece: int, permute: Any) -> Any:
    entries = builder.bitcast(entries, ir.VectorType(codes.type.element, piece).as_pointer())
    result = None
    for number, first in enumerate(range(0, size, piece)):
        picked = permute(
            builder, builder.load(builder.gep(entries, [INT32(number)]), align=1), codes
        )
        reached = builder.icmp_signed(">", codes, codes.type(first - 1))
        result = picked if result is None else builder.select(reached, picked, result)
    return result


def _avx512(builder: Any, entries: Any, codes: Any) -> Any:
    name = f"llvm.x86.avx512.permvar.{_AVX512_PERMUTES[codes.type.element.width]}.512"
    return call_llvm(builder, name, entries, codes)


def _avx2(builder: Any, entries: Any, codes: Any) -> Any:
    if codes.type.element.width == 32:
        return call_llvm(builder, "llvm.x86.avx2.permd", entries, codes)
    # Words are permuted as pairs of bytes, within each half of the register.
    low_byte = builder.mul(builder.and_(codes, codes.type(7)), codes.type(0x0202))
    vectors = (
        shuffle(builder, entries, entries, [*range(8)] * 2),
        builder.add(low_byte, codes.type(0x0100)),
    )
    as_bytes = (builder.bitcast(vector, ir.VectorType(ir.IntType(8), 32)) for vector in vectors)
    return builder.bitcast(call_llvm(builder, "llvm.x86.avx2.pshuf.b", *as_bytes), codes.type)


def _lane_by_lane(builder: Any, entries: Any, codes: Any) -> Any:
    entries = builder.bitcast(entries, codes.type.element.as_pointer())
    picked = codes.type(ir.Undefined)
    for lane in map(INT32, range(codes.type.count)):
        entry = builder.load(builder.gep(entries, [builder.extract_element(codes, lane)]))
        picked = builder.insert_element(picked, entry, lane)
    return picked
