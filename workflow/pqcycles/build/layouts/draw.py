"""Draws the order and the offsets of a layout, and writes them as a linker script."""

import hashlib
from collections.abc import Iterable
from itertools import permutations

from pqcycles.build.layouts.pieces import Piece
from pqcycles.model.study import LAYOUTS_PER_BLOCK

_LINE_BYTES, _PAGE_BYTES = 64, 4096
_STEP = _LINE_BYTES // LAYOUTS_PER_BLOCK
_FINE_STEP = _STEP // LAYOUTS_PER_BLOCK
_ORDERS = list(permutations(range(LAYOUTS_PER_BLOCK)))


def linker_script(seed: int, number: int, pieces: list[Piece]) -> str:
    code = _placed(seed, number, (piece for piece in pieces if piece.is_code))
    constants = _placed(seed, number, (piece for piece in pieces if not piece.is_code))
    # Literals, which the linker merges, follow the tables. Not every binary has a .rodata.
    return (
        f"SECTIONS {{ .text.layout : {{\n{code}}} }} INSERT BEFORE .text;\n"
        f"SECTIONS {{ .rodata.layout : {{\n{constants}*(.rodata.*) }} }} INSERT BEFORE .eh_frame;\n"
    )


def _draw(*key: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest())


def _offset(seed: int, number: int, name: str) -> int:
    """Each quarter of the cache line once in a block, and likewise each quarter of a quarter.

    The linker rounds it up to the piece's alignment. The finer part is never 0, so code that is
    aligned to a quarter always moves to the next one, which keeps the balance.
    """
    block, turn = divmod(number, LAYOUTS_PER_BLOCK)
    coarse, fine, finest = (_draw(part, seed, block, name) for part in ("coarse", "fine", "finest"))
    quarter, sixteenth = (_ORDERS[draw % len(_ORDERS)][turn] for draw in (coarse, fine))
    return quarter * _STEP + sixteenth * _FINE_STEP + 1 + finest % _FINE_STEP


def _placed(seed: int, number: int, pieces: Iterable[Piece]) -> str:
    """A piece's draws depend on no other piece. Two versions of one source therefore get nearly
    the same layouts, and a comparison of them is paired."""
    start = _draw("start", seed, number) % _PAGE_BYTES
    lines = (
        f". = ALIGN({_LINE_BYTES}) + {_offset(seed, number, piece.name)}; *({piece.section})\n"
        for piece in sorted(pieces, key=lambda piece: _draw("rank", seed, number, piece.name))
    )
    return f". += {start};\n{''.join(lines)}"
