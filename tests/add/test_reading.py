"""The reading of C and Makefiles, compared with the compiler where possible."""

import subprocess

import pytest

from pqcycles.add.c_macros import expand, holds, parse_definition, value_of
from pqcycles.add.ctext import declarations, outline
from pqcycles.add.makefile import read_makefile

DEFINITIONS = [
    "JOIN_(a, b) a##b",
    "JOIN(a, b) JOIN_(a, b)",
    "PREFIX toy_",
    "ntt JOIN(PREFIX, ntt)",
    "ALIAS JOIN",
    "TEXT(x) #x",
    "LOOP (LOOP + 1)",
    "CALL(f, ...) f(__VA_ARGS__)",
    "K 3",
]
MACROS = dict(map(parse_definition, DEFINITIONS))


def compiler_says(text):
    program = "".join(f"#define {line}\n" for line in DEFINITIONS) + text
    return subprocess.check_output(["cc", "-E", "-P", "-"], input=program, text=True)


@pytest.mark.parametrize(
    "text",
    [
        "ntt(x)",
        "JOIN_(K, K) JOIN(K, K)",
        "ALIAS(a, K)",
        "TEXT(K)",
        "LOOP",
        "CALL(g, 1, (2, K))",
        "JOIN + 1",
        "JOIN(, K)",
    ],
)
def test_macros_expand_as_the_compiler_s_do(text):
    assert "".join(expand(text, MACROS).split()) == "".join(compiler_says(text).split())


@pytest.mark.parametrize(
    "condition",
    [
        "K == 3 && !defined(X)",
        "defined K || X",
        "X",
        "1 + 2 * K == 7",
        "-7 / 2 == -3",
        "(1 << K) > 010",
        "K > 2 ? 0 : 1",
        "0x10UL - 16",
        "K & 1 ^ 1",
    ],
)
def test_conditions_hold_as_the_compiler_s_do(condition):
    assert holds(condition, MACROS) == ("yes" in compiler_says(f"#if {condition}\nyes\n#endif"))


@pytest.mark.parametrize("text", ["sizeof(key) + 1", "1 / 0", "UNKNOWN", "(1", ""])
def test_a_size_that_is_not_plain_has_no_value(text):
    assert value_of(text, MACROS) is None


def test_declarations():
    code = """typedef struct { int x; } point; struct tag { int y; }; extern int elsewhere;
    static int hidden(void) { return "}"[0]; } int shown(int (*f)(int), char *s) { }
    const int table[2] __attribute__((aligned(32))) = {1, 2}, other; int later(void);"""
    assert [(d.name, d.kind, d.is_static) for d in declarations(outline(code, 0)[0])] == [
        ("hidden", "function", True),
        ("shown", "function", False),
        ("table", "variable", False),
        ("other", "tentative", False),
        ("later", "prototype", False),
    ]


def test_a_makefile_gives_the_defines_of_the_whole_build():
    makefile = read_makefile(
        'ARCH = x64\nifeq "$(ARCH)" "arm"\nCPU = _ARM_\nelse ifeq ($(ARCH),x64)\nCPU = _AMD64_\n'
        "else\nCPU = _OTHER_\nendif\nCFLAGS += -D $(CPU) \\\n -fwrapv\nUNUSED = -DTRACE\n"
        "a:\n\t$(CC) $(CFLAGS) -DK=2 -DL=1 kem.c\nb:\n\t$(CC) $(CFLAGS) -DK=3 -DAES kem.c\n"
    )
    assert (makefile.defines, makefile.flags) == (["_AMD64_", "L=1"], ["-fwrapv"])
    assert makefile.mentions("src/kem.c")
