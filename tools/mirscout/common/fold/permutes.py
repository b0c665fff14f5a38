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
            picked = _pick(context, builder, entries, size.literal_value, found, bits)
            vectors.append(builder.bitcast(picked, context.get_value_type(kind).element))
        return cgutils.pack_array(builder, vectors)

    return kind(table, row, size, codes, line, at), generate


def _pick(context: Any, builder: Any, entries: Any, size: int, codes: Any, bits: int) -> Any:
    width = codes.type.count
    indices = builder.zext(codes, ir.VectorType(ir.IntType(bits), width))
    entries = builder.bitcast(entries, indices.type.element.as_pointer())
    if _target_has(context, "avx512bw"):
        name = f"llvm.x86.avx512.permvar.{_AVX512_PERMUTES[bits]}.512"
        return _by_pieces(builder, name, _pieces(builder, entries, size, width), indices, width)
    if _target_has(context, "avx2") and bits == 32:
        halves = (shuffle(builder, indices, indices, range(k, k + 8)) for k in (0, 8))
        pieces = _pieces(builder, entries, size, 8)
        low, high = (_by_pieces(builder, "llvm.x86.avx2.permd", pieces, h, 8) for h in halves)
        return shuffle(builder, low, high, range(width))
    if _target_has(context, "avx2") and bits == 16:
        # AVX2 cannot permute words, so their low and high bytes are looked up apart.
        pieces = [
            builder.bitcast(piece, codes.type) for piece in _pieces(builder, entries, size, 16)
        ]
        planes = ([shuffle(builder, p, p, [*range(k, 32, 2)] * 2) for p in pieces] for k in (0, 1))
        low, high = (_by_pieces(builder, "llvm.x86.avx2.pshuf.b", p, codes, 16) for p in planes)
        return shuffle(builder, low, high, (k // 2 + k % 2 * width for k in range(2 * width)))
    return _lane_by_lane(builder, entries, indices)


def _pieces(builder: Any, entries: Any, size: int, length: int) -> list[Any]:
    vector = ir.VectorType(entries.type.pointee, length).as_pointer()
    starts = (builder.gep(entries, [INT32(first)]) for first in range(0, size, length))
    return [builder.load(builder.bitcast(start, vector), align=1) for start in starts]


def _by_pieces(builder: Any, permute: str, pieces: list[Any], codes: Any, length: int) -> Any:
    """Each permute looks only at the low bits of a code; the high ones choose among pieces."""
    result = call_llvm(builder, permute, pieces[0], codes)
    for number, piece in enumerate(pieces[1:], 1):
        reached = builder.icmp_signed(">", codes, codes.type(number * length - 1))
        result = builder.select(reached, call_llvm(builder, permute, piece, codes), result)
    return result


def _lane_by_lane(builder: Any, entries: Any, codes: Any) -> Any:
    picked = codes.type(ir.Undefined)
    for lane in map(INT32, range(codes.type.count)):
        entry = builder.load(builder.gep(entries, [builder.extract_element(codes, lane)]))
        picked = builder.insert_element(picked, entry, lane)
    return picked
