"""What `add` learns from the compiler, and from a Makefile's text."""

import ctypes
import hashlib
import subprocess

import pytest

from pqcycles.add.makefile import read_makefile
from pqcycles.add.stub_headers import KECCAK, stub_header
from support.trees import KEM_C, KEM_PROTOTYPES, MASK_C, kem, kem_sizes, lay_out, manifest

pytestmark = pytest.mark.slow


def test_conditions_on_the_system_s_macros_take_the_compiler_s_branch(project, add):
    def by_width(wide, narrow):
        return f"#include <stdint.h>\n#if SIZE_MAX > 0xffffffffu\n{wide}#else\n{narrow}#endif\n"

    files = kem() | {
        "api.h": by_width(kem_sizes(64), kem_sizes(32)) + KEM_PROTOTYPES,
        "kem.c": by_width("#define mask mask64\n", "#define mask mask32\n") + KEM_C,
        "a.c": MASK_C.replace("mask", "mask32"),
        "b.c": MASK_C.replace("mask", "mask64"),
    }
    assert "public key 64," in add(lay_out(project, "mine", files))
    assert manifest(project, "Mine")["implementations"]["ref"]["files"] == ["b.c", "kem.c"]


def test_a_size_may_depend_on_a_type(project, add):
    api = "struct key { char a; int b[9]; };\n" + kem_sizes("sizeof(struct key)") + KEM_PROTOTYPES
    assert "public key 40," in add(lay_out(project, "mine", kem() | {"api.h": api}))


def test_an_inline_function_needs_no_other_definition(project, add):
    part = "inline byte mix(byte x, byte y) { return x ^ y; }\n"
    whole = 'typedef unsigned char byte;\n#include "part.c"\n'
    files = {
        "part.c": part,
        "mask.c": whole + MASK_C.replace("in[i] ^ key[i]", "mix(in[i], key[i])"),
    }
    assert "To do" not in add(lay_out(project, "mine", kem() | files))
    assert manifest(project, "Mine")["implementations"]["ref"]["files"] == ["kem.c", "mask.c"]


def test_none_of_the_source_s_code_is_run(project, add):
    mark = project.path / "ran"
    constructor = f"""#include <stdio.h>
__attribute__((constructor)) static void start(void) {{ fopen("{mark}", "w"); }}
"""
    files = {"api.h": constructor + kem()["api.h"], "Makefile": f"X := $(shell touch {mark})\n"}
    assert "To do" not in add(lay_out(project, "mine", kem() | files))
    assert not mark.exists()


@pytest.fixture(scope="module")
def keccak(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keccak")
    code = stub_header("libkeccak.a.headers/KeccakHash.h", set())[KECCAK].replace(
        "#pragma once", ""
    )
    (folder / "k.c").write_text(
        code
        + """
void sha3(char *out, char *in, int n) { SHA3_512(out, in, n); }
void shake(char *out, char *in, int n) {
    Keccak_HashInstance s;
    Keccak_HashInitialize_SHAKE256(&s);
    Keccak_HashUpdate(&s, in, n / 2 * 8);
    Keccak_HashUpdate(&s, in + n / 2, (n - n / 2) * 8);
    Keccak_HashFinal(&s, NULL);
    Keccak_HashSqueeze(&s, out, 8 * 7);
    Keccak_HashSqueeze(&s, out + 7, 8 * 293);
}
void cshake(char *out, char *in, int n) {
    cSHAKE128(in, 8 * n, out, 256, "", 0, "Email Signature", 120);
}
"""
    )
    flags = ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, "k.c", "-o", "k.so"], cwd=folder, check=True)
    library = ctypes.CDLL(folder / "k.so")

    def call(name, data):
        out = ctypes.create_string_buffer(300)
        library[name](out, data, len(data))
        return out.raw

    return call


def test_the_substitute_for_libkeccak_gives_the_standard_s_answers(keccak):
    for length in (0, 1, 71, 72, 135, 136, 137, 255):
        data = bytes(range(length))
        assert keccak("sha3", data)[:64] == hashlib.sha3_512(data).digest()
        assert keccak("shake", data) == hashlib.shake_256(data).digest(300)
    # NIST's first example of cSHAKE128.
    assert keccak("cshake", bytes(range(4))).hex().startswith("c1c36925b6409a04f1b504fcbca9d82b")


def test_a_makefile_gives_the_defines_of_the_whole_build():
    makefile = read_makefile(
        'ARCH = x64\nifeq "$(ARCH)" "arm"\nCPU = _ARM_\nelse ifeq ($(ARCH),x64)\nCPU = _AMD64_\n'
        "else\nCPU = _OTHER_\nendif\nCFLAGS += -D $(CPU) \\\n -fwrapv\nUNUSED = -DTRACE\n"
        "a:\n\t$(CC) $(CFLAGS) -DK=2 -DL=1 kem.c\nb:\n\t$(CC) $(CFLAGS) -DK=3 -DAES kem.c\n"
    )
    assert (makefile.defines, makefile.flags) == (["_AMD64_", "L=1"], ["-fwrapv"])
    assert makefile.mentions("src/kem.c")
