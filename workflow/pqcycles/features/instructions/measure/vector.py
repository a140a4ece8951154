"""Tells vector instructions from the rest, by one rule for every architecture.

A vector instruction names a vector or mask register, and is neither scalar floating point nor a
move of one scalar of 64 bits or fewer between such a register and memory or an integer register.
"""

import re
from collections.abc import Callable
from functools import cache

import capstone

_X86_REGISTER = re.compile(r"\b([xyz]?mm\d+|k[0-7])\b")
_X86_SCALAR = re.compile(r"v?(mov[dq]|cvtt?s[sd]2u?si|(?!p|vp|broadcast|vbroadcast)\w+s[sd])")
_ARM_REGISTER = re.compile(r"\b[vqzp]\d+\b")
_RISCV_VECTOR, _RISCV_LOAD_FP, _RISCV_STORE_FP = 0x57, 0x07, 0x27
_RISCV_CONFIGURES, _RISCV_VECTOR_WIDTHS = 7, (0, 5, 6, 7)


@cache
def _disassembler(architecture: int, mode: int) -> capstone.Cs:
    return capstone.Cs(architecture, mode)


def _text(code: bytes, architecture: int, mode: int) -> tuple[str, str] | None:
    for _, size, mnemonic, operands in _disassembler(architecture, mode).disasm_lite(code, 0, 1):
        if size == len(code):
            return mnemonic, operands
    return None


def _x86_64(code: bytes) -> bool | None:
    if not (text := _text(code, capstone.CS_ARCH_X86, capstone.CS_MODE_64)):
        return None
    return bool(_X86_REGISTER.search(text[1])) and not _X86_SCALAR.fullmatch(text[0])


def _aarch64(code: bytes) -> bool | None:
    text = _text(code, capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    return bool(_ARM_REGISTER.search(text[1])) if text else None


def _riscv64(code: bytes) -> bool:
    """By the encoding, as Capstone 5 does not know the V extension."""
    word = int.from_bytes(code, "little")
    opcode, width = word & 0x7F, word >> 12 & 7
    if opcode in (_RISCV_LOAD_FP, _RISCV_STORE_FP):
        return width in _RISCV_VECTOR_WIDTHS
    return opcode == _RISCV_VECTOR and width != _RISCV_CONFIGURES


_RULES: dict[str, Callable[[bytes], bool | None]] = {
    "x86_64": _x86_64,
    "aarch64": _aarch64,
    "riscv64": _riscv64,
}
ARCHITECTURES = frozenset(_RULES)


@cache
def is_vector(architecture: str, code: bytes) -> bool | None:
    """None for an instruction that cannot be decoded."""
    return _RULES[architecture](code)
